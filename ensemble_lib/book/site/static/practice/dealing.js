/* global DOCUMENTATION_OPTIONS */
// Fetches problems and concept questions, which book/site/practice/data.py has made into scripts.
import { loadScript } from "../../../../display/web/dom.js";
import { tr } from "../../../../display/web/words.js";
import { RELEASE } from "../../../run_in_browser/page/release.js";

const IN_A_FILE = 10;
const FOLDER = `${"../".repeat(DOCUMENTATION_OPTIONS.pagename.split("/").length - 1)}_static/practice`;
const files = new Map();

function load(name) {
  if (!files.has(name)) {
    files.set(name, loadScript(`${FOLDER}/${name}.js?v=${RELEASE}`).catch(() => {
      files.delete(name);
      throw new Error(tr("This could not be loaded. Check the connection and try again."));
    }));
  }
  return files.get(name);
}

// Variants are numbered from 1.
export async function loadProblem(name, number) {
  const { problems, rules } = await load(`${name}.${Math.floor((number - 1) / IN_A_FILE)}`);
  return { ...problems[(number - 1) % IN_A_FILE], rules };
}

// A question's id is "question|PAGE|CELL".
export async function loadQuestion(id) {
  const [, page, cell] = id.split("|");
  return (await load(`${page}.questions`)).questions[cell];
}

export const shuffled = (things) => things.map((thing) => [Math.random(), thing]).sort(([a], [b]) => a - b).map(([, thing]) => thing);
