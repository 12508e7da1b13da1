// Node.js runs this in a folder that holds KaTeX and the formulas. It answers for each of them.
import { readFileSync, writeFileSync } from "node:fs";
import katex from "./katex.mjs";

function answer([tex, displayMode]) {
  try {
    return { html: katex.renderToString(tex, { displayMode, strict: "ignore" }) };
  } catch (error) {
    return { refusal: error.rawMessage ?? error.message };
  }
}

const formulas = JSON.parse(readFileSync("formulas.json", "utf-8"));
writeFileSync("answers.json", JSON.stringify(formulas.map(answer)));
