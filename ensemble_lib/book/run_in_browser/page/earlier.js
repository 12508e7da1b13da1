// Carrying forward the work that an earlier release of the book saved. See docs/saved-work.md.
import { markOf } from "../../../display/web/mark.js";
import { withoutComments } from "./code.js";
import { EARLIER_CELL_MARKS, EARLIER_LAB_CELLS } from "./earlier-cells.js";

// By page, each [then, now] of a name that one cell makes and another uses.
const RENAMED = { "lab-adaboost": [["my_say", "my_learner_weight"], ["says_", "alphas_"]] };

// What code that has this text must now import for itself: [text, module, ...names].
const ON_EVERY_PAGE = ["tr", "trc"].flatMap((name) => [`${name}(`, `map(${name},`].map((text) => [text, "ensemble_lib", name]));
const EARLIER_IMPORT_CELL = "ensemble_lib.figures.choosing import make_harvest"; // the cells below it have come to need more
const IMPORTS = {
  "03-adaboost": [["source(adaboost", "ensemble_lib.display", "source"]],
  "06-random-forests": [["DecisionTreeClassifier(", "ensemble_lib", "DecisionTreeClassifier"]],
  "15-choosing-and-explaining": [
    ["AdaBoostClassifier(", "ensemble_lib", "AdaBoostClassifier"],
    ["load_shipped(", "ensemble_lib.datasets", "load_shipped"],
    [EARLIER_IMPORT_CELL, "ensemble_lib.datasets", "make_nested_spheres"],
    [EARLIER_IMPORT_CELL, "ensemble_lib.figures.choosing", "inspect_harvest"],
    [EARLIER_IMPORT_CELL, "ensemble_lib.theory.gaps", "student_factor"],
    [EARLIER_IMPORT_CELL, "ensemble_lib.theory.metrics", "balanced_error", "f1"],
  ],
};
const IMPORT_OF_TR = /^(from ensemble_lib import trc?\n)+\n/;

const wholeName = (name) => new RegExp(`\\b${name}\\b`, "g");
const renamed = (code, pairs) => pairs.reduce((text, [from, to]) => text.replace(wholeName(from), to), code);

export const renamedIn = (code, page) => (RENAMED[page] ?? []).filter(([then]) => wholeName(then).test(code));

function missingImports(code, page) {
  const has = (pattern) => new RegExp(pattern).test(withoutComments(code));
  const uses = (text) => has(`(^|[^\\w.])${withoutComments(text).replace(/[.(]/g, "\\$&")}`);
  const makes = (name) => has(`\\b(def|class|as|import( \\w+ ,)*|import \\([^)]*) ${name}\\b`);
  return [...ON_EVERY_PAGE, ...IMPORTS[page] ?? []]
    .filter(([text, , ...names]) => uses(text) && !names.every(makes))
    .map(([, module, ...names]) => `from ${module} import ${names.join(", ")}\n`);
}

// The reader's code, made to run among today's cells. Doing so twice changes nothing more.
export function carriedForward(code, page) {
  const imports = [...new Set(missingImports(code, page))].join("");
  return (imports && `${imports}\n`) + renamed(code, RENAMED[page] ?? []);
}

export const wasTheBooks = (id, code) => EARLIER_CELL_MARKS.includes(markOf([id, code]));

// An earlier verdict's `mark` is of all the code that ran, the book's too, as it was written then.
export function isEarlierMark(mark, ids, editOf, page) {
  const back = (RENAMED[page] ?? []).map(([then, now]) => [now, then]);
  const asItWas = (code) => renamed(code.replace(IMPORT_OF_TR, ""), back);
  return [asItWas, (code) => code].some((read) => mark === markOf(ids.map((id) => editOf(id) === undefined ? EARLIER_LAB_CELLS[id] : read(editOf(id)))));
}
