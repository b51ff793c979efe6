// The panel that shows where a value comes from, for the table and for the infoboxes.

// Places count code points, as in Python.
const excerpt = (text, start, length) => [...text].slice(start, start + length).join("");

// quotes.py says how a sentence is held.
const quoted = (held, text) => (Array.isArray(held) ? excerpt(text, ...held) : held);

function marked(text, places, className = "prose") {
  const [characters, paragraph] = [[...text], make("p", className)];
  let done = 0;
  for (const [start, length] of places.toSorted((a, b) => a[0] - b[0])) {
    if (start + length <= done) continue;
    const from = Math.max(start, done);
    paragraph.append(characters.slice(done, from).join(""), make("mark", "", characters.slice(from, (done = start + length)).join("")));
  }
  paragraph.append(characters.slice(done).join(""));
  paragraph.dir = "auto";
  return paragraph;
}

// `pattern` is its place among the page's #wordings.
const wordingOf = (pattern) => document.getElementById("wordings")?.content.children[pattern]?.cloneNode(true) ?? "";

class Panel {
  constructor(section, onClose) {
    this.element = section.querySelector(".detail");
    this.content = this.element.lastElementChild;
    this.element.firstElementChild.addEventListener("click", onClose);
    // It runs before the search's, so the first Escape closes the panel and the second ends the search.
    document.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !this.isOpen || event.target.id === "search") return;
      event.preventDefault();
      onClose();
    });
  }

  get isOpen() {
    return !this.element.hidden;
  }

  open(children) {
    this.content.replaceChildren(...children);
    this.element.hidden = false;
    this.content.scrollTop = 0;
    // A long sentence scrolls by itself, so that both its marked words and its pattern show.
    for (const quote of this.content.querySelectorAll(".quote:has(mark)")) quote.scrollTop = quote.querySelector("mark").offsetTop - quote.clientHeight / 3;
  }

  close() {
    this.element.hidden = true;
  }

  uncover(element) {
    if (this.isOpen) scrollBy(0, Math.max(0, element.getBoundingClientRect().bottom + 6 - this.element.getBoundingClientRect().top));
  }
}
