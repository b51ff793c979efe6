// Lists that are folded, searched and printed. Each of `lists` has the members that search.js uses:
// section, found, highlighted, filter(), showForPrint() and remember().

const STEP = 50;
const PRINTED_DOCUMENTS = 100;
const lists = [];
let terms = []; // of the search

const holdsAll = (text) => terms.every((term) => holds(text, term));

// Ranges are painted over the text, which is never rewritten.
function highlight() {
  if (!CSS.highlights) return;
  const shown = terms.length ? lists.flatMap((list) => (list.section.hidden ? [] : list.highlighted)) : [];
  const ranges = new Highlight();
  for (const range of shown.flatMap((element) => rangesOf(terms, element))) ranges.add(range);
  CSS.highlights.set("found", ranges);
}

// Paper has no "Show more", so it says at both ends of a list what is missing.
function noteUnprinted({ section, noun, shown, matches }, advice) {
  for (const note of section.querySelectorAll(".unprinted")) note.remove();
  if (shown.length === matches.length) return;
  const note = make("p", "note unprinted", `Only the first ${figure(shown.length)} of ${counted(matches.length, noun)} are printed. ${advice}`);
  (section.querySelector(".lead, .controls") ?? section.firstElementChild).after(note);
  section.append(note.cloneNode(true));
}

class Item {
  constructor(element) {
    this.element = element;
  }

  // Ever more of its text. Whoever types a name wants that entity before those that mention it.
  texts() {
    return [this.element.querySelector("h3")?.textContent ?? "", this.element.textContent];
  }

  // Lower for a better match, and -1 for none.
  rank() {
    return (this.searched ??= this.texts().map(plain)).findIndex(holdsAll);
  }

  draw() {
    return this.element;
  }
}

class List {
  // Unless given, the items are the section's [data-item]s, which are hidden past the fold.
  constructor(section, items, fold) {
    const elements = [...section.querySelectorAll("[data-item]")];
    this.section = section;
    this.noun = section.dataset.list;
    this.items = items ?? elements.map((element) => new Item(element));
    this.shown = elements.filter((element) => !element.hidden);
    this.fold = fold ?? this.shown.length;
    this.button = section.querySelector(".more");
    this.start = new Text();
    (elements[0] ?? this.button).before(this.start);
    this.button.addEventListener("click", () => this.unfold());
    this.show(this.items, this.fold);
  }

  // What the search counts of it.
  get found() {
    return [this.noun, this.matches.length];
  }

  get highlighted() {
    return this.shown;
  }

  filter() {
    const ranks = [];
    for (const item of this.items) {
      const rank = terms.length ? item.rank() : 0;
      if (rank >= 0) (ranks[rank] ??= []).push(item);
    }
    this.hasTitleMatch = terms.length > 0 && 0 in ranks;
    this.show(ranks.flat(), this.fold);
    this.section.hidden = terms.length > 0 && !this.matches.length;
  }

  show(matches, count) {
    this.matches = matches;
    for (const element of this.shown.splice(0)) element.hidden = true;
    this.showMore(count);
  }

  showMore(count) {
    for (const item of this.matches.slice(this.shown.length, this.shown.length + count)) {
      const element = item.draw();
      (this.shown.at(-1) ?? this.start).after(element);
      this.shown.push(element);
      element.hidden = false;
    }
    const rest = this.matches.length - this.shown.length;
    const next = Math.min(rest, STEP);
    this.button.hidden = rest === 0;
    this.button.textContent = `Show ${counted(next, `more ${this.noun}`)}${rest > next ? ` (${figure(rest)} left)` : ""}`;
  }

  // The button moves past the new items, and would take the focus with it.
  unfold() {
    const first = this.shown.length;
    this.showMore(STEP);
    highlight();
    this.shown[first].tabIndex = -1;
    this.shown[first].focus({ preventScroll: true });
  }

  showForPrint() {
    this.showMore(this.noun === "document" ? Math.max(0, PRINTED_DOCUMENTS - this.shown.length) : Infinity);
    noteUnprinted(this, "To print others, search for them or press “Show more” first.");
  }

  // Returns what unfolds the list as far as it is now.
  remember() {
    const count = this.shown.length;
    return () => this.shown.length !== count && this.show(this.matches, count);
  }
}
