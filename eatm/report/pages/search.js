// The search box, and the view to which a search or a print returns. It is the last of a page's scripts.

const box = document.getElementById("search");
const found = document.getElementById("found");
let returnFromSearch, returnFromPrint, focusBeforeSearch;

// Returns what brings the present view back.
function rememberView() {
  const [top, restorers] = [scrollY, lists.map((list) => list.remember())];
  return () => {
    for (const restore of restorers) restore();
    scrollTo(0, top);
  };
}

function search(changed = lists) {
  document.body.classList.toggle("searching", terms.length > 0);
  for (const section of document.querySelectorAll("[data-unsearched]")) section.hidden = terms.length > 0;
  const totals = new Map();
  for (const list of changed) list.filter();
  for (const list of lists) {
    const [noun, count] = list.found;
    if (count && !list.section.hidden) totals.set(noun, (totals.get(noun) ?? 0) + count);
  }
  const summary = [...totals].map(([noun, count]) => counted(count, noun)).join(", ");
  found.value = terms.length ? summary || "Nothing matches." : "";
  document.dispatchEvent(new Event("searched"));
  highlight();
}

function followBox() {
  const wasSearching = terms.length > 0;
  terms = phrasesOf(box.value).map(termFor);
  if (!terms.length && !wasSearching) return;
  if (!wasSearching) returnFromSearch = rememberView();
  search();
  if (!terms.length) return returnFromSearch();
  // Hits must show at once, also on a phone, where the contents stand above the box.
  const top = document.querySelector("main").offsetTop;
  if (scrollY > top || top - scrollY > innerHeight / 3) scrollTo(0, top);
}

function endSearch() {
  box.value = "";
  followBox();
}

box.addEventListener("input", followBox);
box.addEventListener("focus", (event) => terms.length || (focusBeforeSearch = event.relatedTarget));

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input[type=search]");
  if (event.key === "/" && !isTyping) {
    event.preventDefault();
    box.focus({ preventScroll: true });
  } else if (event.key === "Escape" && !event.defaultPrevented && !event.isComposing && (event.target === box || (!isTyping && box.value))) {
    event.preventDefault();
    endSearch();
    focusBeforeSearch?.focus({ preventScroll: true });
  }
});

// A link to a section that the search has hidden ends the search.
document.querySelector("nav").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link && document.getElementById(link.hash.slice(1)).hidden) endSearch();
});

addEventListener("beforeprint", () => {
  if (returnFromPrint) return;
  const restoreView = rememberView();
  for (const list of lists) list.showForPrint();
  const closed = [...document.querySelectorAll("main details:not([open])")];
  for (const details of closed) details.open = true;
  highlight();
  returnFromPrint = () => {
    for (const details of closed) details.open = false;
    restoreView();
    highlight();
  };
});

addEventListener("afterprint", () => {
  returnFromPrint?.();
  returnFromPrint = undefined;
});
