// ESLint's recommended rules, for every script but those listed, which are older than this file.
const js = require("@eslint/js");
const globals = require("globals");

const OLDER = [
  "book/run_in_browser/bytecode.mjs",
  "book/pdf/assets/{paper,paper-figures}.js",
  "book/slides/assets/{deck,measure}.js",
  "book/run_in_browser/page/{cell,download,editor,homework,main,notebook,outputs,python,running}.js",
  "book/run_in_browser/page/{steps,storage,table,trying,versions,work,worker}.js",
  "book/site/static/{book,language,search}.js",
  "display/web/{channel,controls,dom,editing,figure,following,fonts,links,marks}.js",
  "display/web/{panels,placing,saved,saving,vector,widget,words}.js",
];

module.exports = [
  { ignores: OLDER.map((name) => `ensemble_lib/${name}`) },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
