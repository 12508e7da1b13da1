// A figure that the book no longer shows. A link that names it brings it back, after the one in its place.
import { html } from "../../../display/web/dom.js";
import { tr } from "../../../display/web/words.js";
import { drawFigure } from "./figures.js";
import { libraryHost } from "./python.js";

// Gives the figure's holder.
export function keepForLinks(template) {
  const [cell, holder] = [template.closest(".cell"), template.content.firstElementChild];
  function openIfNamed() {
    if (new URLSearchParams(location.hash.slice(1)).get("figure") !== template.dataset.replaced) return;
    removeEventListener("hashchange", openIfNamed);
    const why = html("p", { class: "eb-note" }, tr("Your link names the figure below. In this edition of the book, the figure above has taken its place."));
    cell.after(html("div", { class: "eb-replaced" }, why, holder));
    drawFigure(holder, libraryHost);
  }
  addEventListener("hashchange", openIfNamed);
  openIfNamed();
  return holder;
}
