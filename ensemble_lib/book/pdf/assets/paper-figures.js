// Figures on paper: each at its place, and a small picture of every other state that the text names.
import { html } from "../../../display/web/dom.js";
import { unpack } from "../../../display/web/figure.js";
import { fieldsOf, stateInLink } from "../../../display/web/links.js";
import { storedScene } from "../../../display/web/stored.js";
import { makeView } from "../../../display/web/view.js";

function settings(pack, state) {
  const items = pack.controls.map(({ name, label, kind, values, texts }) => {
    const place = values.indexOf(state.values[name]);
    return html("span", {}, label, " ", html("b", {}, kind === "toggle" ? ["✗", "✓"][place] : texts[place]));
  });
  const data = state.data !== pack.data && html("span", {}, html("b", {}, pack.pointSets[state.data].title));
  return html("p", { class: "settings" }, items, data);
}

// Whether two of a plot's labels, such as the boxes of a tree, cover each other.
function isCrowded(plot) {
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom - 2 && b.top < a.bottom - 2;
  return [".ef-words", ".ef-box"].some((kind) => {
    const boxes = [...plot.querySelectorAll(kind)].map((one) => one.getBoundingClientRect());
    return boxes.some((a, i) => boxes.slice(0, i).some((b) => meet(a, b)));
  });
}

// Drawing measures things, and each measurement would lay out the whole book. So a picture is drawn
// on a bench, which has the class of the place that it will go to, while the book is hidden.
const bench = html("div", { id: "bench" });

function draw(pack, state, caption, place = "") {
  const scene = storedScene(pack, state);
  const view = makeView(pack, settings(pack, state));
  const { panels } = view;
  const across = pack.isPlayer ? 3 : scene.panels.length > 1 ? scene.columns : 1 + Boolean(scene.panels[0].wide);
  const picture = html("figure", { class: "ensemble-figure", "data-across": Math.min(across, 3) },
    view.parts, html("figcaption", {}, caption));
  bench.className = place;
  bench.replaceChildren(picture);
  view.draw(scene);
  while (picture.dataset.across < 3 && [...panels.children].some(isCrowded)) {
    picture.dataset.across++;
    view.draw(scene);
  }
  for (const blurred of panels.querySelectorAll("[filter]")) blurred.removeAttribute("filter"); // it would be printed as pixels
  return picture;
}

// The row of small pictures after the paragraph or list that holds the phrase.
function galleryAfter(phrase) {
  const block = phrase.closest("section > *:not(.answer), .answer > div > *");
  if (!block.nextElementSibling?.matches(".gallery")) block.after(html("div", { class: "gallery" }));
  return block.nextElementSibling;
}

function pageLink(picture) {
  const link = document.getElementById("page-link").content.firstChild.cloneNode(true);
  link.setAttribute("href", `#${picture.id}`);
  return link;
}

const badge = (picture) => html("a", { class: "badge", href: `#${picture.id}` }, picture.dataset.number);

// As in the web book, a phrase speaks of the first figure of that name in its page.
async function drawAtTheirPlaces() {
  const figures = new Map();
  for (const holder of document.querySelectorAll("[data-pack]")) {
    const pack = await unpack(holder.dataset.pack);
    const start = { data: pack.data, rows: null, seed: pack.seed, ...JSON.parse(holder.dataset.state) };
    const name = `${holder.closest("article").id} ${pack.name}`;
    const picture = draw(pack, start, pack.caption);
    holder.replaceWith(picture);
    if (!figures.has(name)) figures.set(name, { pack, start, picture, shown: new Map([[fieldsOf(pack, start), picture]]) });
  }
  return figures;
}

// A state is drawn once. A phrase in another page, such as a teaching plan, only points to it.
function pictureFor(phrase, figures) {
  const { page, fields } = phrase.dataset;
  const { pack, start, shown, picture } = figures.get(`${page} ${new URLSearchParams(fields).get("figure")}`);
  const state = stateInLink(fields, pack, start);
  if (!storedScene(pack, state)) return null; // only Python could draw it
  const key = fieldsOf(pack, state);
  if (!shown.has(key) && [page, "answers"].includes(phrase.closest("article").id)) {
    const words = [...phrase.cloneNode(true).childNodes];
    shown.set(key, draw(pack, state, words, "gallery"));
    galleryAfter(phrase).append(shown.get(key));
  }
  return shown.get(key) ?? picture;
}

// The book's first figure, with its sliders at their ends.
function drawCover({ pack, start }) {
  const values = Object.fromEntries(pack.controls.map((control) => [control.name, control.values.at(-1)]));
  document.querySelector(".cover").append(draw(pack, { ...start, values }, "", "cover"));
}

export async function drawFigures() {
  document.body.className = "drawing";
  document.body.append(bench);
  const figures = await drawAtTheirPlaces();
  const phrases = [...document.querySelectorAll("a.phrase")].map((phrase) => [phrase, pictureFor(phrase, figures)]);
  drawCover(...figures.values());
  bench.remove();
  document.body.className = "";
  document.querySelectorAll("article figure.ensemble-figure").forEach((picture, i) => {
    [picture.id, picture.dataset.number] = [`picture-${i + 1}`, i + 1];
    picture.lastChild.prepend(badge(picture), " ");
  });
  for (const [phrase, picture] of phrases.filter(([, found]) => found)) {
    phrase.setAttribute("href", `#${picture.id}`);
    const near = picture.closest("section") === phrase.closest("section");
    phrase.after("\u00a0", badge(picture), ...(near ? [] : ["\u00a0", pageLink(picture)]));
  }
}
