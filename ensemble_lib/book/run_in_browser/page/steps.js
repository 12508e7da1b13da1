// Which of a lab's steps hold. A verdict is kept with the work, and lapses when the reader's code
// changes. The book's own code has no part in that, so a verdict holds in both editions.
import { html } from "../../../display/web/dom.js";
import { markOf } from "../../../display/web/mark.js";
import { carriedForward, isEarlierMark } from "./earlier.js";
import { PAGE, entryFor } from "./storage.js";
import { tr } from "../../../display/web/words.js";

export const STEP_STATES = {
  holds: { sign: "✓", words: tr("This step holds.") },
  fails: { sign: "✗", words: tr("This step fails.") },
  open: { sign: "○", words: tr("This step is not checked yet.") },
};

// Such as "check_weighted_error(my_error)", if the code's last line has it.
const lastCall = (code) => code.replace(/#.*/g, "").trim().split("\n").at(-1).match(/\w+\(\w+\)/)?.[0] ?? "";

// The last verdict of the step's own check on the step's own function. The book's cell ends with that `call`.
function ownOutcome(cell, call) {
  const name = call.match(/\((\w+)\)/)?.[1];
  const afterChecks = cell.text.split(/^[^#\n]*\bcheck_\w+\s*\(/m).at(-1);
  if (new RegExp(`^(def\\s+${name}\\b|${name}\\s*=)`, "m").test(afterChecks)) return undefined;
  const verdicts = [...cell.output.querySelectorAll(":scope > .eb-verdict > [data-calls]")];
  return verdicts.filter(({ dataset }) => dataset.calls.split(" ").includes(call)).at(-1)?.dataset.verdict;
}

export function keepVerdict(cell) {
  const call = lastCall(cell.source);
  const outcome = cell.shown.broken ? "fails" : ownOutcome(cell, call);
  if (!outcome) cell.addOutput("note", tr("This step counts only when the cell ends with {call}, and that function is your own.", { call }));
  cell.entry.setVerdict(["holds", "fails"].includes(outcome) ? { outcome, call, ids: cell.shown.ids, edits: cell.shown.edits } : undefined);
}

// A verdict that was stored without its `call` is that of the cell's last line.
export function stateOfStep({ entry, source, text }, page = PAGE, editOf = (id) => entryFor(id).value.text) {
  const { outcome, call = lastCall(text), ids, edits, mark } = entry.value.verdict ?? {};
  if (!(outcome in STEP_STATES && Array.isArray(ids)) || carriedForward(String(call), page) !== lastCall(source)) return "open";
  return edits === markOf(ids.map(editOf)) || isEarlierMark(mark, ids, editOf, page) ? outcome : "open";
}

export function drawSteps(holder, steps) {
  const states = steps.map((step) => stateOfStep(step));
  if (holder.drawn === states.join()) return;
  holder.drawn = states.join();
  const held = states.filter((state) => state === "holds").length;
  const link = (cell, i) => html("a", {
    href: `#${cell.root.closest("section").id}`,
    "data-step": states[i],
    "aria-label": tr("Step {number}. {state}", { number: i + 1, state: STEP_STATES[states[i]].words }),
  }, `${STEP_STATES[states[i]].sign} ${i + 1}`);
  holder.replaceChildren(html("span", {}, tr("Steps that hold: {held} of {count}", { held, count: steps.length })), ...steps.map(link));
}
