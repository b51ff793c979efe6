"use strict";
// A [data-list] holds [data-item]s, of which only those before its fold are laid out.
// An item matches if every word of the query is in it or in its list's [data-heading].

const STEP = 50;
const box = document.getElementById("search");
const found = document.getElementById("found");

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ς", "σ");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const texts = new Map();
function textOf(element) {
  if (!texts.has(element)) texts.set(element, plain(element.textContent));
  return texts.get(element);
}

let words = [];

class List {
  constructor(section) {
    this.section = section;
    this.noun = section.dataset.list;
    this.heading = section.querySelector("[data-heading]");
    this.items = [...section.querySelectorAll("[data-item]")];
    this.shown = this.items.filter((item) => !item.hidden);
    this.fold = this.shown.length;
    this.button = section.querySelector(".more");
    this.button.addEventListener("click", () => {
      this.showMore(STEP);
      highlight();
    });
    this.filter();
  }

  filter() {
    this.sought = words.filter((word) => !(this.heading && textOf(this.heading).includes(word)));
    this.matches = this.items.filter((item) => this.sought.every((word) => textOf(item).includes(word)));
    if (this.sought.length) {
      // Whoever types a name wants that entity before those that mention it.
      const named = new Set(this.matches.filter((item) => this.isInTitle(item)));
      this.matches = [...named, ...this.matches.filter((item) => !named.has(item))];
    }
    this.section.hidden = this.sought.length > 0 && this.matches.length === 0;
    for (const item of this.shown.splice(0)) item.hidden = true;
    this.showMore(this.fold);
  }

  isInTitle(item) {
    const title = textOf(item.querySelector("h3, .clause") ?? item);
    return this.sought.every((word) => title.includes(word));
  }

  showMore(count) {
    for (const item of this.matches.slice(this.shown.length, this.shown.length + count)) {
      this.shown.push(item);
      this.button.before(item);
      item.hidden = false;
      this.reveal(item);
    }
    const rest = this.matches.length - this.shown.length;
    const next = Math.min(rest, STEP);
    this.button.hidden = rest === 0;
    this.button.textContent = `Show ${counted(next, `more ${this.noun}`)}${rest > next ? ` of ${rest.toLocaleString("en")}` : ""}`;
  }

  // Opens a pattern that matches only by its values, examples or variants, and closes it again afterwards.
  reveal(item) {
    for (const details of item.querySelectorAll("details")) {
      const inside = !this.isInTitle(item) && this.sought.some((word) => textOf(details).includes(word));
      if (inside && !details.open) details.open = details.revealed = true;
      else if (!inside && details.revealed) details.open = details.revealed = false;
    }
  }
}

// Ranges are painted over the text, which is never rewritten.
function highlight() {
  if (!CSS.highlights) return;
  const ranges = new Highlight();
  const visible = lists.flatMap((list) => (list.heading ? [list.heading, ...list.shown] : list.shown));
  for (const element of words.length ? visible : []) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      const text = plain(node.data);
      if (text.length !== node.length) continue; // its offsets would be wrong
      for (const word of words.filter((word) => word.length > 1)) {
        for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
          ranges.add(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + word.length }));
        }
      }
    }
  }
  CSS.highlights.set("found", ranges);
}

function search() {
  words = plain(box.value).split(/\s+/).filter(Boolean);
  document.body.classList.toggle("searching", words.length > 0);
  for (const section of document.querySelectorAll("[data-unsearched]")) section.hidden = words.length > 0;
  const totals = new Map();
  for (const list of lists) {
    list.filter();
    const [noun, count] = list.items.length ? [list.noun, list.matches.length] : ["aspect", Number(!list.section.hidden)];
    if (count) totals.set(noun, (totals.get(noun) ?? 0) + count);
  }
  const summary = [...totals].map(([noun, count]) => counted(count, noun)).join(", ");
  found.value = words.length ? summary || "Nothing matches." : "";
  highlight();
}

const lists = [...document.querySelectorAll("[data-list]")].map((section) => new List(section));

box.addEventListener("input", () => {
  search();
  const top = document.querySelector("main").offsetTop;
  if (scrollY > top) scrollTo(0, top);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input[type=search]")) return;
  event.preventDefault();
  box.focus();
});

// A link to a section that the search has hidden ends the search.
document.querySelector("nav").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || !document.getElementById(link.hash.slice(1)).hidden) return;
  box.value = "";
  search();
});

// Pointing at a fact, in the infobox or in the text, outlines it in both.
document.addEventListener("pointerover", (event) => {
  for (const element of document.querySelectorAll(".linked")) element.classList.remove("linked");
  const fact = event.target.closest("[data-at]");
  for (const start of fact?.dataset.at.split(" ") ?? []) {
    for (const twin of fact.closest("article").querySelectorAll(`[data-at~="${start}"]`)) twin.classList.add("linked");
  }
});
