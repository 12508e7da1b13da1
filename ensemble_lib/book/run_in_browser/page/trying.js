// The button "Try your own formula", in the verdict of a check on the library's own.
import { button, html } from "../../../display/web/dom.js";
import { tr } from "../../../display/web/words.js";

export function offerToTry(cell) {
  const box = cell.input.querySelector("textarea");
  if (!box) return;
  const names = cell.text.match(/[\w.]*check_\w+(?=\(\))/g) ?? [];
  cell.output.querySelectorAll('[data-arguments]:not([data-arguments=""])').forEach((verdict, i) => {
    if (!names[i] || verdict.querySelector("button")) return;
    verdict.append(html("div", { class: "eb-row" }, button(tr("Try your own formula"), () => {
      const call = `${names[i]}(mine)`;
      if (!cell.text.includes(call)) cell.setText(`${cell.text}\n\n\ndef mine(${verdict.dataset.arguments}):\n    raise NotImplementedError  # ${tr("replace this line")}\n\n\n${call}`);
      cell.unfold();
      const at = cell.text.lastIndexOf("raise NotImplementedError");
      box.focus();
      if (at >= 0) box.setSelectionRange(at, cell.text.indexOf("\n", at));
    })));
  });
}
