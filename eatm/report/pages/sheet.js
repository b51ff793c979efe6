// The table. It is one of the page's `lists`. sheet.py describes the data.

const [GIVEN, FILLED, TRACED, FLAG] = [0, 1, 2, 3];
const [ENTITY, LACKS, FIELDS] = [0, 1, 2]; // the places of the columns
const BATCH = 60;
const PRINTED = 500;
const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

class Row {
  constructor([heading, text, sentences, cells], columns, article) {
    Object.assign(this, { heading, ownText: text, sentences, cells, article });
    this.lacks = columns.filter((column) => column.peers && !this.values(column.place).length);
    this.isFlagged = Object.values(cells).some((entries) => entries.at(-1)[0] === FLAG);
  }

  get text() {
    return this.ownText ?? this.article.querySelector(".prose").textContent;
  }

  get searched() {
    return (this.plain ??= plain([this.heading, ...Object.values(this.cells).flat().map((entry) => entry[1]), this.text].join("\n")));
  }

  entries(place, ...kinds) {
    return (this.cells[place - FIELDS] ?? []).filter(([kind]) => kinds.includes(kind));
  }

  values(place) {
    if (place < FIELDS) return place === ENTITY ? [this.heading] : this.lacks.map((column) => column.name);
    return [...new Set(this.entries(place, GIVEN, FILLED).map((entry) => entry[1]))];
  }

  cell({ place, name, kind, peers, other }) {
    const given = this.entries(place, GIVEN).map((entry) => entry[1]);
    const values = this.values(place).map((value) => isolated(value, place < FIELDS || given.includes(value) ? "" : "filled"));
    const cell = make(place === ENTITY ? "th" : "td", place === LACKS ? "gaps" : kind);
    if (values.length) cell.append(make("div", "", ...joined(values, "; ")));
    else if (peers) cell.classList.add("gap");
    if (this.entries(place, FLAG).length) cell.classList.add("flagged");
    if (other) cell.classList.add("other");
    cell.dataset.name = name;
    return cell;
  }

  // Each sentence behind a cell once, with all of the cell's words in it marked.
  evidence(place) {
    const found = this.entries(place, FILLED, TRACED);
    return [...new Set(found.map((entry) => entry[3]))].flatMap((number) => {
      const [own, held] = [found.filter((entry) => entry[3] === number), this.sentences[number]];
      const sentence = quoted(held, this.text);
      const notes = own.map(([kind, value, confidence, , start, length]) => {
        const words = excerpt(sentence, start, length);
        const source = words === value ? [] : [", from “", isolated(words), "”"];
        const verdict = kind === TRACED ? " · yours, found in the text" : confidence && ` · confidence ${confidence}`;
        return make("p", "note", isolated(value), ...source, verdict);
      });
      const wordings = [...new Set(own.map((entry) => entry[6]))].map(wordingOf);
      return [marked(sentence, own.map((entry) => entry.slice(4)), "prose quote"), ...notes, ...wordings];
    });
  }

  wholeText() {
    const found = Object.values(this.cells).flat().filter((entry) => Array.isArray(this.sentences[entry[3]]));
    return marked(this.text, found.map(([, , , number, start, length]) => [this.sentences[number][0] + start, length]));
  }

  detail({ place, name, peers }) {
    const title = make("h4", "", isolated(this.heading));
    if (place < FIELDS) {
      const lacks = this.lacks.map((column) => make("span", "", isolated(column.name), ` (${column.peers} of the rows have it)`));
      return [title, lacks.length ? make("p", "note", "Lacks ", ...joined(lacks, ", "), ".") : "", this.wholeText()];
    }
    title.append(" · ", isolated(name));
    const reasons = this.entries(place, FLAG).map((entry) => make("p", "reason", isolated(entry[1])));
    const [evidence, given] = [this.evidence(place), this.entries(place, GIVEN).map((entry) => isolated(entry[1]))];
    const isTraced = given.length <= this.entries(place, TRACED).length;
    const yours = isTraced ? "" : make("p", "note", "Yours: ", ...joined(given, "; "));
    if (evidence.length) return [title, ...reasons, yours, ...evidence];
    return [title, ...reasons, yours || make("p", "note", `Empty${peers ? `, though ${peers} of the rows have it` : ""}.`), this.wholeText()];
  }
}

// Whether a row passes what was typed under a column's heading.
function passing({ place, kind, keys, input }) {
  const query = plain(input.value).trim();
  if (query === "-" || query === "*") return (row) => (row.values(place).length > 0) === (query === "*");
  const parts = phrasesOf(query.replace(/([<>]=?)\s+/g, "$1"));
  const tests = parts.map((part) => {
    const [, sign, orEqual, figures] = (keys.size && part.match(/^([<>])(=?)(-?[\d,]*\.?\d*)$/)) || [];
    const term = termFor(part);
    if (!sign) return (values) => values.some((value) => holds(plain(value), term));
    const bound = parseFloat(figures.replaceAll(",", ""));
    const isWithin = (key) => (key === bound ? orEqual : sign === ">" ? key > bound : key < bound);
    return (values) => isNaN(bound) || values.some((value) => isWithin(kind === "date" ? Math.floor(keys.get(value)) : keys.get(value)));
  });
  return (row) => tests.every((test) => test(row.values(place)));
}

class Sheet {
  noun = "row";
  shown = [];

  constructor(section) {
    const find = (selector) => section.querySelector(selector);
    const data = dataOf(section);
    [this.section, this.scroller, this.body, this.button] = [section, ...[".scroller", "tbody", ".more"].map(find)];
    this.panel = new Panel(section, () => this.close());
    [this.count, this.reset, this.lacking, this.flagged] = ["#count", "#reset", "#lacking", "#flagged"].map(find);
    const headers = section.querySelectorAll("thead th");
    const columns = [{}, { name: "lacks" }, ...data.columns].map((column, place) => {
      const [header, keys] = [headers[place], new Map(Object.entries(column.keys ?? {}))];
      return { ...column, place, keys, header, input: header.querySelector("input") };
    });
    this.items = this.sorted = data.rows.map((row, index) => new Row(row, columns, lists[0]?.items[index].element));
    this.lacking.parentNode.hidden = !this.items.some((row) => row.lacks.length);
    this.flagged.parentNode.hidden = !this.items.some((row) => row.isFlagged);
    if (this.lacking.parentNode.hidden) columns.splice(LACKS, 1)[0].header.remove();
    this.columns = columns;
    this.setWidths();
    this.listen();
    this.filter();
  }

  get found() {
    return [this.noun, this.matches.length];
  }

  get highlighted() {
    return this.shown;
  }

  // Fixed, so that the columns stay where they are while rows come and go.
  setWidths() {
    let total = 0;
    for (const { place, header } of this.columns) {
      const lengths = this.items.slice(0, 300).map((row) => row.values(place).join("; ").length).filter(Boolean).sort((a, b) => a - b);
      const [name, note] = [...header.children].map((child) => child.textContent.length);
      const usual = lengths[Math.floor(lengths.length * 0.8)] ?? 0;
      const width = Math.round(Math.min(210, innerWidth * ([0.32, 0.22][place] ?? 0.5), Math.max(96, usual * 7 + 28, name * 7.5 + 40, note * 5.6 + 24)));
      header.style.setProperty("--width", `${width}px`);
      total += width;
    }
    this.body.parentNode.style.minWidth = `${total}px`;
  }

  listen() {
    for (const column of this.columns) column.header.querySelector("button").addEventListener("click", () => this.sort(column));
    this.section.addEventListener("input", () => search([this]));
    this.section.addEventListener("keydown", (event) => this.press(event));
    this.reset.addEventListener("click", () => {
      for (const { input } of this.columns) input.value = "";
      this.lacking.checked = this.flagged.checked = false;
      search([this]);
    });
    this.body.addEventListener("click", (event) => this.choose(event.target.closest("td, th"), true));
    const more = () => {
      this.showMore(BATCH);
      highlight();
    };
    this.button.addEventListener("click", () => {
      const first = this.shown.length;
      more();
      this.choose(this.shown[first]?.cells[0], false);
    });
    new IntersectionObserver((seen) => seen.at(-1).isIntersecting && more(), { root: this.scroller, rootMargin: "400px" }).observe(this.button);
  }

  // Up, down, and back to the input's order. Either way dates and numbers come first, and empty cells last.
  sort({ place, keys, header }) {
    const order = { none: "ascending", ascending: "descending" }[header.getAttribute("aria-sort") ?? "none"];
    for (const column of this.columns) column.header.removeAttribute("aria-sort");
    this.sorted = this.items;
    if (order) {
      header.setAttribute("aria-sort", order);
      const keyed = this.items.map((row) => {
        const values = row.values(place);
        const key = place === LACKS ? values.length || undefined : keys.get(values.find((value) => keys.has(value)));
        return { row, key, text: values.join("; "), group: key !== undefined ? 0 : values.length ? 1 : 2 };
      });
      const sign = order === "ascending" ? 1 : -1;
      keyed.sort((a, b) => a.group - b.group || sign * (a.key - b.key || collator.compare(a.text, b.text)));
      this.sorted = keyed.map(({ row }) => row);
    }
    search([this]);
  }

  filter() {
    const tests = this.columns.filter(({ input }) => input.value.trim()).map(passing);
    if (this.lacking.checked) tests.push((row) => row.lacks.length);
    if (this.flagged.checked) tests.push((row) => row.isFlagged);
    this.reset.hidden = !tests.length;
    const found = this.sorted.filter((row) => !terms.length || holdsAll(row.searched));
    this.section.hidden = terms.length > 0 && !found.length;
    this.matches = found.filter((row) => tests.every((test) => test(row)));
    if (terms.length && this.sorted === this.items) {
      const named = this.matches.filter((row) => holdsAll(plain(row.heading)));
      this.matches = [...new Set([...named, ...this.matches])];
    }
    const some = this.matches.length < this.items.length ? `${figure(this.matches.length)} of ` : "";
    this.count.textContent = some + counted(this.items.length, "row");
    this.panel.close();
    this.shown = [];
    this.body.replaceChildren();
    this.scroller.scrollTop = 0;
    this.showMore(BATCH);
    if (this.shown.length) this.select(this.shown[0].cells[0], false);
  }

  showMore(count) {
    for (const row of this.matches.slice(this.shown.length, this.shown.length + count)) {
      row.element ??= make("tr", "", ...this.columns.map((column) => row.cell(column)));
      this.shown.push(this.body.appendChild(row.element));
    }
    const rest = this.matches.length - this.shown.length;
    this.button.hidden = rest === 0;
    this.button.textContent = counted(rest, "more row");
  }

  showForPrint() {
    this.showMore(Math.max(0, PRINTED - this.shown.length));
    noteUnprinted(this, "To print others, filter the table or scroll past them first.");
  }

  // Returns what brings back these rows, the place among them and the chosen cell.
  remember() {
    const [count, { scrollTop, scrollLeft }, cell, wasOpen] = [this.shown.length, this.scroller, this.current, this.panel.isOpen];
    return () => {
      for (const extra of this.shown.splice(count)) extra.remove();
      this.showMore(count - this.shown.length);
      if (cell?.isConnected) this.select(cell, wasOpen);
      this.scroller.scrollTo(scrollLeft, scrollTop);
    };
  }

  // The rows are one stop for the Tab key.
  select(cell, opens) {
    for (const name of ["tabindex", "aria-selected"]) this.current?.removeAttribute(name);
    this.current = cell;
    cell.tabIndex = 0;
    if (!opens) return;
    this.panel.open(this.matches[cell.parentNode.sectionRowIndex].detail(this.columns[cell.cellIndex]));
    cell.setAttribute("aria-selected", "true");
  }

  choose(cell, opens) {
    if (!cell) return;
    this.select(cell, opens);
    cell.focus({ preventScroll: true });
    this.uncover(cell);
  }

  // From under the heading, the first column, the search box and the panel, which all stick.
  uncover(cell) {
    const corner = this.columns[0].header;
    this.scroller.style.scrollPadding = `${corner.offsetHeight}px 0 0 ${cell.cellIndex ? corner.offsetWidth : 0}px`;
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.panel.uncover(cell);
  }

  close() {
    this.panel.close();
    if (this.section.contains(document.activeElement)) this.choose(this.current, false);
    else this.select(this.current, false);
  }

  press(event) {
    const cell = event.target.closest("td, th");
    if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
    const inHeader = !this.body.contains(cell);
    const [row, place] = [inHeader ? -1 : cell.parentNode.sectionRowIndex, cell.cellIndex];
    const [down, across] = {
      ArrowDown: [1, 0], ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowLeft: [0, -1], PageDown: [10, 0], PageUp: [-Math.min(row, 10), 0],
      Home: [0, -place], End: [0, this.columns.length - 1 - place], Enter: [0, 0], " ": [0, 0],
    }[event.key] ?? [];
    if (down === undefined || (inHeader && event.key !== "ArrowDown")) return;
    event.preventDefault();
    if (row + down < 0) return this.columns[place].input.focus();
    if (row + down >= this.shown.length) this.showMore(BATCH);
    const target = (this.shown[row + down] ?? this.shown.at(-1))?.cells[place + across];
    this.choose(target, this.panel.isOpen || ["Enter", " "].includes(event.key));
  }
}

for (const section of document.querySelectorAll("#table")) lists.unshift(new Sheet(section));
