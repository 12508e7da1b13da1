// Which of a lab's steps hold. A verdict is kept with the work, and lapses when its code changes.
import { html } from "../../display/web/dom.js";

const STEP_STATES = {
  holds: { sign: "✓", words: tr("This step holds.") },
  fails: { sign: "✗", words: tr("This step fails.") },
  open: { sign: "○", words: tr("This step is not checked yet.") },
};

export function keepVerdict(cell) {
  const outcome = [...cell.output.querySelectorAll(":scope > .eb-verdict > [data-verdict]")].at(-1)?.dataset.verdict;
  const verdict = cell.shown.broken ? "fails" : outcome;
  cell.entry.setVerdict(["holds", "fails"].includes(verdict) ? { outcome: verdict, ids: cell.shown.ids, mark: cell.shown.mark } : undefined);
}

export function stateOfStep({ entry, page }) {
  const { outcome, ids, mark } = entry.value.verdict ?? {};
  return outcome in STEP_STATES && Array.isArray(ids) && mark === page.markOf(ids) ? outcome : "open";
}

export function drawSteps(holder, steps) {
  const states = steps.map(stateOfStep);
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
