// The steps that printing.py asks of the page before it prints.
import { html } from "../../../display/web/dom.js";
import { drawFigures } from "./paper-figures.js";

const all = (selector) => [...document.querySelectorAll(selector)];

async function fontsLoaded() {
  document.body.getBoundingClientRect(); // only a layout asks for a font
  await document.fonts.ready;
}

// Paper cannot scroll, so what is too wide gets smaller type.
function shrinkToFit() {
  let boxes = all("div.math, .equation, .ensemble-table, .pst-scrollable-table-container, .ef-table");
  for (let percent = 100; boxes.length && percent >= 40; percent -= 4) {
    for (const box of boxes) box.style.fontSize = percent < 100 ? `${percent}%` : "";
    boxes = boxes.filter((box) => box.scrollWidth > box.clientWidth + 1);
  }
}

export function setTypeSize(points) {
  document.documentElement.style.fontSize = `${points}pt`;
  shrinkToFit();
}

// Each chapter is a named page, whose top margin holds its title.
function addRunningHeads() {
  const rules = all("article").map((article, i) => {
    article.style.page = `chapter-${i}`;
    return `@page chapter-${i} { @top-right { content: "${CSS.escape(article.querySelector("h1").textContent)}" } }`;
  });
  document.head.append(html("style", {}, rules));
}

export async function layOutBook() {
  await drawFigures();
  // Such as a link to the search page, which is not in the PDF.
  for (const link of all('a[href^="#"]')) {
    if (!document.getElementById(link.getAttribute("href").slice(1))) link.removeAttribute("href");
  }
  addRunningHeads();
  await fontsLoaded();
  shrinkToFit();
}

// A number's box has a fixed width, so nothing moves to another page when it is filled.
export function numberPages(pageOf) {
  for (const box of all("a[href] > .number")) box.textContent = pageOf[box.parentElement.getAttribute("href").slice(1)];
}
