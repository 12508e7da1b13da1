// Under a cell: the book's new version of it, and the reader's own earlier ones.
import { button, html } from "../../../display/web/dom.js";
import { tr } from "../../../display/web/words.js";
import { renamedIn } from "./earlier.js";
import { hasNewVersion } from "./editions.js";
import { codeBlock } from "./editor.js";
import { PAGE } from "./storage.js";

const DOUBLE_PRESS = { time: 500, distance: 24 }; // at most, in milliseconds and pixels

// These buttons go when they are pressed, and another control slides under the pointer. The second
// press of a double one must not reach it.
export const vanishingButton = (label, act) => button(label, (first) => {
  const ignore = (second) => {
    if (!second.detail || Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY) > DOUBLE_PRESS.distance) return;
    second.preventDefault();
    second.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
  setTimeout(() => removeEventListener("click", ignore, { capture: true }), DOUBLE_PRESS.time);
  act();
});

export function drawVersions(holder, entry, source) {
  const { base = "", earlier } = entry.value;
  const updated = hasNewVersion(entry, source);
  const drawn = JSON.stringify([updated, earlier]);
  if (holder.drawn === drawn) return;
  holder.drawn = drawn;

  const row = (...buttons) => html("div", { class: "eb-row" }, buttons);
  const version = (code) => [codeBlock(code), row(
    vanishingButton(tr("Use this version"), () => entry.setText(code, source, { keep: true })),
    button(tr("Delete this version"), () => confirm(tr("Delete this code? This cannot be undone.")) && entry.forget(code)))];
  holder.replaceChildren(...[
    updated && html("details", { class: "eb-versions" },
      html("summary", {}, tr("The book has a new version of this cell. Your code is kept above.")),
      renamedIn(base, PAGE).map(([then, now]) => html("p", {}, tr("The book has renamed {then} to {now}, in your code too.", { then, now }))),
      codeBlock(source),
      row(vanishingButton(tr("Use the new version"), () => entry.setText(undefined, source, { keep: true })),
        vanishingButton(tr("Keep my code"), () => entry.setText(entry.value.text, source)))),
    earlier.length && html("details", { class: "eb-versions" },
      html("summary", {}, tr("Your other versions of this cell ({count})", { count: earlier.length })),
      earlier.map(version)),
  ].filter(Boolean));
}
