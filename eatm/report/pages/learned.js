// The page of `learn`: its aspects, the patterns that a search finds, and the documents.

const [HITS_FOLD, DOCUMENTS_FOLD] = [10, 6];
const ROLES = { e: "entity", a: "aspect", d: "document", b: "background" };
const textIn = (element, selector) => [...element.querySelectorAll(selector)].map((one) => one.textContent).join("\n");

// A search finds an aspect by its name and its words, and leaves its patterns as they are.
class Aspect extends List {
  filter() {
    this.section.hidden = !holdsAll(plain(textIn(this.section, "header")));
  }

  get found() {
    return ["aspect", 1];
  }

  get highlighted() {
    return [this.section.querySelector("header"), ...this.shown];
  }
}

// A hit is a copy of its pattern, so that it can stand among other aspects' and be opened at no cost to the original.
class PatternHit extends Item {
  constructor(element, aspect) {
    super(element);
    this.aspect = aspect;
  }

  texts() {
    return [".clause", ".clause, .variant", ".clause, .variant, .slots", ".clause, .variant, .slots, .example"].map((selector) => textIn(this.element, selector));
  }

  draw() {
    const [copy, isInWording] = [this.element.firstElementChild.cloneNode(true), this.rank() === 0];
    const hasHit = (selector) => terms.some((term) => holds(plain(textIn(copy, selector)), term));
    copy.open = !isInWording || hasHit("dd");
    copy.querySelector(".variants")?.toggleAttribute("open", !isInWording && hasHit(".variant"));
    this.hit ??= make("div", this.aspect.colour);
    this.hit.replaceChildren(make("p", "home", badge(this.aspect.id, "span"), " ", isolated(this.aspect.name)), copy);
    return this.hit;
  }
}

class Hits extends List {
  filter() {
    super.filter();
    this.section.hidden ||= !terms.length;
  }

  show(matches, count) {
    super.show(terms.length ? matches : [], count);
  }
}

// document_data.py describes the data. Elements are made only for the documents that are shown.
class HeldDocument extends Item {
  constructor([heading, sentences, total]) {
    super();
    Object.assign(this, { heading, sentences, total });
  }

  texts() {
    return [this.heading, [this.heading, ...this.sentences.map(([, pieces]) => pieces.replaceAll("\t", ""))].join("\n")];
  }

  draw() {
    if (!this.element) {
      const [title, held] = [make("h3", "", this.heading), this.sentences.length];
      const note = held < this.total ? make("p", "note", `The first ${figure(held)} of ${counted(this.total, "sentence")}.`) : "";
      title.dir = "auto";
      this.element = make("article", "", title, ...this.sentences.map(sentence), note);
    }
    return this.element;
  }
}

function badge(id, tag) {
  const element = make(tag, "badge");
  element.dataset.id = id;
  return element;
}

function sentence([id, pieces, roles]) {
  const { name, colour = "" } = aspects.get(id) ?? {};
  const words = pieces.split("\t").map((piece, at) => (ROLES[roles[at]] ? make("span", `${ROLES[roles[at]]}-word`, piece) : piece));
  const number = badge(id, name === undefined ? "span" : "button");
  const paragraph = make("p", `prose sentence ${colour}`, number, ...words);
  paragraph.dir = "auto";
  if (name !== undefined) {
    paragraph.dataset.aspect = number.title = name;
    number.setAttribute("aria-label", `Aspect ${id}: ${name}`);
    number.addEventListener("click", () => paragraph.classList.toggle("named"));
  }
  return paragraph;
}

const [aspects, patterns] = [new Map(), []];
for (const section of document.querySelectorAll("section.aspect")) {
  const [list, id] = [new Aspect(section), Number(section.dataset.id)];
  aspects.set(id, { id, name: textIn(section, "h2 bdi"), colour: section.dataset.colour });
  patterns.push(...list.items.map((item) => new PatternHit(item.element, aspects.get(id))));
  lists.push(list);
}
const hits = new Hits(document.getElementById("hits"), patterns, HITS_FOLD);
const documentsSection = document.getElementById("documents");
const documents = new List(documentsSection, dataOf(documentsSection).map((row) => new HeldDocument(row)), DOCUMENTS_FOLD);
lists.unshift(hits);
lists.push(documents);

// A document of that title comes before the patterns that only quote it.
const afterDocuments = documentsSection.nextSibling;
document.addEventListener("searched", () => {
  (documents.hasTitleMatch && !hits.hasTitleMatch ? hits.section : afterDocuments).before(documentsSection);
});
