// Reads texts with VS Code's own rule for formulas, and links as VS Code leaves them. For book/test_vs_code.py.
import { readFileSync, writeFileSync } from "node:fs";
import MarkdownIt from "./markdown-it.mjs";
import plugin from "./plugin.cjs";
import { restoredFields } from "./slugs.mjs";

const { texts, links } = JSON.parse(readFileSync("asked.json", "utf8"));
const options = { enableBareBlocks: true, enableMathBlockInHtml: true, enableMathInlineInHtml: true, throwOnError: true };
const markdown = new MarkdownIt({ html: true }).use(plugin.default, options);
const faultsIn = (text) => markdown.render(text).replace(/<code[^]*?<\/code>/g, "").match(/.{0,20}(\$|katex-error).{0,60}/g) ?? [];

writeFileSync("found.json", JSON.stringify({
  faults: Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, faultsIn(text)])),
  restored: links.map(([fields, pack]) => restoredFields(fields.toLowerCase().replace(/[=&.+_]/g, ""), pack)),
}));
