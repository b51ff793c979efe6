"use strict";
// Making elements, and comparing text with what was typed. A page's scripts are joined, and this is the first.

const figure = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

// Strings become text nodes, so nothing of the user's is read as markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

const isolated = (text, className) => make("bdi", className, text);
const joined = (nodes, separator) => nodes.flatMap((node, index) => (index ? [separator, node] : [node]));
const dataOf = (section) => JSON.parse(section.querySelector("script").textContent);

// What people type for the characters that Unicode does not take apart.
const TYPED_AS = {
  o: "ø", l: "ł", d: "đð", h: "ħ", i: "ı", n: "ŋ", t: "ŧ", ss: "ß", ae: "æ", oe: "œ", th: "þ", σ: "ς",
  "'": "‘’‚‛ʻʼʾʿ′´", '"': "“”„‟«»″", "-": "‐‑‒–—―−",
};
const plainForms = new Map(Object.entries(TYPED_AS).flatMap(([typed, own]) => [...own].map((one) => [one, typed])));

function plainForm(character) {
  if (!plainForms.has(character)) {
    const parts = character.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{Cf}]/gu, "");
    plainForms.set(character, [...parts].map((part) => plainForms.get(part) ?? part).join(""));
  }
  return plainForms.get(character);
}

const plain = (text) => text.replace(/[^\0-\x7f]/gu, plainForm).toLowerCase();

// A query's words, and its phrases in quotes.
function phrasesOf(query) {
  const parts = plain(query).matchAll(/"([^"]*)"?|(?<!\S)'([^']+)'(?!\S)|([^\s"]+)/g);
  return [...parts].map((part) => (part[1] ?? part[2] ?? part[3]).trim()).filter(Boolean);
}

// Finds a phrase in plain text. Any space does for a space, and "phd" finds "Ph.D."
function termFor(phrase) {
  const escaped = phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(escaped.replace(/[a-z](?=[a-z])/g, "$&\\.?").replace(/\s+/g, "\\s+"), "g");
}

const holds = (text, term) => text.search(term) >= 0;

// Where the terms stand in an element, also across its children.
function rangesOf(terms, element) {
  const [walker, places] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), []];
  let text = "";
  for (let node; (node = walker.nextNode()); ) {
    let offset = 0;
    for (const character of node.data) {
      text += plainForm(character);
      while (places.length < text.length) places.push([node, offset, offset + character.length]);
      offset += character.length;
    }
  }
  const hits = terms.flatMap((term) => [...text.matchAll(term)]).filter((hit) => hit[0].length > 1);
  return hits.map((hit) => {
    const [[startContainer, startOffset], [endContainer, , endOffset]] = [places[hit.index], places[hit.index + hit[0].length - 1]];
    return new StaticRange({ startContainer, startOffset, endContainer, endOffset });
  });
}
