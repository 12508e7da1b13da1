// The script of every page. page.js and search.js add to it.
import { shutFoldOf } from "../../../display/web/dom.js";
import "./folds.js";
import "./language.js";
import { whenLoaded } from "./loaded.js";
import "./offline.js";
import "./place.js";

// Fit the page to a narrow screen: only equations and code may scroll sideways, in their own box.

function wordsIn(cell) {
  const copy = cell.cloneNode(true);
  copy.querySelectorAll(".katex-mathml").forEach((spoken) => spoken.remove());
  return copy.textContent;
}

// A table that is too wide becomes one card for each row, every cell under its column's name.
// Trying it changes the page's height and may scroll it, so each width is tried once.
const fittedTo = new WeakMap();
function fitTable(table) {
  if (fittedTo.get(table) === table.parentElement.clientWidth) return;
  fittedTo.set(table, table.parentElement.clientWidth);
  table.classList.remove("stacked");
  // Chinese may be broken anywhere, so a narrow column would have one character on each line.
  for (const cell of table.querySelectorAll("td")) cell.classList.toggle("eb-unbroken", wordsIn(cell).length <= 4);
  if (table.scrollWidth <= table.parentElement.clientWidth + 1) return;
  const names = [...table.querySelectorAll("thead th")].map(wordsIn);
  for (const cell of table.querySelectorAll("td")) cell.dataset.column = names[cell.cellIndex] ?? "";
  table.classList.add("stacked");
}

function fitPage() {
  const article = document.querySelector("article.bd-article:not(.eb-opening)");
  if (!article) return; // as on Sphinx's own search page, or before the first figure
  const shown = (selector) => [...article.querySelectorAll(selector)].filter((one) => !shutFoldOf(one)); // measuring the rest would lay them out
  shown("table:not(.ensemble-figure *, .eb-given *, .eb-paper *, .eb-standing)").forEach(fitTable);
  for (const box of shown("div.math, pre")) {
    if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 20) box.tabIndex = 0; // so the keyboard can scroll it
  }
}

// The theme leaves its drawer of contents open when a link in it stays on the page.
document.addEventListener("click", ({ target }) => target.closest("a[href]")?.closest("dialog")?.close());

// Paper is white, whichever theme the screen has.
let themeOnScreen = null;
addEventListener("beforeprint", () => {
  themeOnScreen ??= document.documentElement.dataset.theme;
  document.documentElement.dataset.theme = "light";
});
addEventListener("afterprint", () => {
  document.documentElement.dataset.theme = themeOnScreen;
  themeOnScreen = null;
});

// On a machine with no Chinese font, Chromium caches some of the empty boxes that it drew before the
// book's font arrived. It does not use that cache for text with any spacing, which book.css then adds.
function noteFont() {
  const arrived = [...document.fonts].some((face) => face.family.includes("Book Chinese") && face.status === "loaded");
  document.documentElement.classList.toggle("eb-book-font", arrived);
}
document.fonts.addEventListener("loadingdone", noteFont);
noteFont();

whenLoaded(() => {
  fitPage();
  addEventListener("resize", fitPage);
  document.addEventListener("toggle", fitPage, true);
  document.addEventListener("ensemble-output", fitPage);
});
