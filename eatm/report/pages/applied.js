// The page of `apply`: its lists, and where each fact comes from. fact_data.py describes the data.

class Entities extends List {
  constructor(section) {
    super(section);
    this.panel = new Panel(section, () => this.close());
    section.addEventListener("click", (event) => this.choose(event.target));
    // A tap also gives the focus, but must not move the page before it has become a click.
    section.addEventListener("focusin", (event) => event.target.matches(":focus-visible") && event.target !== this.chosen && this.choose(event.target));
    section.addEventListener("keydown", (event) => this.press(event));
    section.addEventListener("pointerover", (event) => this.outline(event.target, "linked"));
  }

  // Read at first use, so that a large page opens sooner.
  get rows() {
    return (this.rowsByArticle ??= new Map(dataOf(this.section).map((row, index) => [this.items[index].element, row])));
  }

  // Those of a value in an infobox, of its slot's name, or of marked words.
  factsAt(target) {
    const [article, mark, value, name] = ["article", "mark", "dd bdi", "dt"].map((selector) => target?.closest(selector));
    if (!(mark || value || name) || !article) return [];
    const [, facts] = this.rows.get(article);
    if (mark) return facts.filter(([at]) => mark.dataset.at.split(" ").includes(`${at}`));
    const slot = (name ?? value?.parentNode.previousElementSibling)?.textContent;
    return facts.filter((fact) => fact[1] === slot && (name || fact[2] === value.textContent));
  }

  outline(target, className) {
    for (const element of this.section.querySelectorAll(`.${className}`)) element.classList.remove(className);
    for (const [at] of this.factsAt(target)) {
      for (const twin of target.closest("article").querySelectorAll(`[data-at~="${at}"]`)) twin.classList.add(className);
    }
  }

  choose(target) {
    const [facts, article] = [this.factsAt(target), target.closest("article")];
    if (!facts.length) return;
    const [[sentences], text] = [this.rows.get(article), article.querySelector(".prose").textContent];
    const entity = article.querySelector("h3").textContent;
    this.panel.open(facts.flatMap(([, slot, value, type, confidence, sentence, start, length, pattern]) => {
      const notes = [type !== "other" && type, confidence && `confidence ${confidence}`].filter(Boolean).join(", ");
      const title = make("h4", "", isolated(entity), " · ", isolated(slot), ": ", isolated(value), make("span", "type", ` ${notes}`));
      const wording = wordingOf(pattern);
      const colour = wording.classList?.[1] ?? "";
      return [title, wording, marked(quoted(sentences[sentence], text), [[start, length]], `prose quote ${colour}`)];
    }));
    this.chosen = target;
    this.outline(target, "chosen");
    this.panel.uncover(target);
  }

  close() {
    if (this.panel.element.contains(document.activeElement)) this.chosen.focus({ preventScroll: true });
    this.panel.close();
    this.outline(null, "chosen");
  }

  // The panel lies far off in the order of the Tab key, so a second Enter unfolds its other wordings.
  press(event) {
    if (!["Enter", " "].includes(event.key) || !event.target.matches("dd bdi")) return;
    event.preventDefault();
    if (!this.panel.isOpen || this.chosen !== event.target) return this.choose(event.target);
    for (const details of this.panel.content.querySelectorAll("details")) details.open = !details.open;
    this.panel.uncover(event.target);
  }

  filter() {
    this.close();
    super.filter();
  }

  remember() {
    const [restore, chosen] = [super.remember(), this.panel.isOpen && this.chosen];
    return () => {
      restore();
      if (chosen) this.choose(chosen);
    };
  }
}

lists.push(new Entities(document.getElementById("entities")));
for (const section of document.querySelectorAll("#unmatched")) lists.push(new List(section));
