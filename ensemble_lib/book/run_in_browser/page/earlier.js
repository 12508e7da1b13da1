// Carrying forward the work that an earlier release of the book saved. See docs/saved-work.md.
import { markOf } from "../../../display/web/mark.js";
import { withoutComments } from "./code.js";
import { EARLIER_CELL_MARKS, EARLIER_LAB_CELLS } from "./earlier-cells.js";

// By page, each [then, now] of a name that one cell makes and another uses.
const RENAMED = { "lab-adaboost": [["my_say", "my_learner_weight"], ["says_", "alphas_"]] };
const IMPORT_OF_TR = /^from ensemble_lib import (tr|trc|tr, trc)\n\n/;

const wholeName = (name) => new RegExp(`\\b${name}\\b`, "g");
const renamed = (code, pairs) => pairs.reduce((text, [from, to]) => text.replace(wholeName(from), to), code);

export const renamedIn = (code, page) => (RENAMED[page] ?? []).filter(([then]) => wholeName(then).test(code));

// A page's first cell used to import these for all the others.
function missingImports(code) {
  const has = (pattern) => new RegExp(pattern).test(withoutComments(code));
  return ["tr", "trc"].filter((name) => has(`(^|[^\\w.])${name}\\(`) && !has(`\\b(def|as|import( \\w+ ,)*|import \\([^)]*) ${name}\\b`));
}

// The reader's code, made to run among today's cells. Doing so twice changes nothing more.
export function carriedForward(code, page) {
  const names = missingImports(code);
  return (names.length ? `from ensemble_lib import ${names.join(", ")}\n\n` : "") + renamed(code, RENAMED[page] ?? []);
}

export const wasTheBooks = (id, code) => EARLIER_CELL_MARKS.includes(markOf([id, code]));

// An earlier verdict's `mark` is of all the code that ran, the book's too, as it was written then.
export function isEarlierMark(mark, ids, editOf, page) {
  const back = (RENAMED[page] ?? []).map(([then, now]) => [now, then]);
  const asItWas = (code) => renamed(code.replace(IMPORT_OF_TR, ""), back);
  return [asItWas, (code) => code].some((read) => mark === markOf(ids.map((id) => editOf(id) === undefined ? EARLIER_LAB_CELLS[id] : read(editOf(id)))));
}
