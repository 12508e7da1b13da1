// ESLint's recommended rules. The scripts in OLDER predate this file, and are held to one rule:
// each name is defined or imported.
const js = require("@eslint/js");
const globals = require("globals");

const OLDER = [
  "book/run_in_browser/bytecode.mjs",
  "book/pdf/web/{paper,paper-figures}.js",
  "book/slides/web/{deck,measure}.js",
  "book/run_in_browser/page/{cell,download,editor,homework,main,notebook,outputs,python,running}.js",
  "book/run_in_browser/page/{steps,storage,table,trying,versions,work,worker}.js",
  "book/site/static/{book,language,search}.js",
  "display/web/{channel,controls,dom,editing,figure,following,fonts,links,marks}.js",
  "display/web/{panels,placing,saved,saving,vector,widget,words}.js",
];

// What another package's script, or the page, has put in the window.
const FROM_OUTSIDE = {
  "book/pdf/web/paper.js": ["MathJax"],
  "book/run_in_browser/bytecode.mjs": ["process"],
  "book/run_in_browser/page/*.js": ["DOCUMENTATION_OPTIONS"],
  "book/site/static/search.js": ["PASSAGES"],
  "book/slides/web/{deck,measure}.js": ["MathJax", "Reveal", "RevealNotes"],
};

module.exports = [
  { ...js.configs.recommended, ignores: OLDER.map((name) => `ensemble_lib/${name}`) },
  { rules: { "no-undef": ["error", { typeof: true }] }, languageOptions: { globals: globals.browser } },
  ...Object.entries(FROM_OUTSIDE).map(([name, names]) => ({
    files: [`ensemble_lib/${name}`],
    languageOptions: { globals: Object.fromEntries(names.map((one) => [one, "readonly"])) },
  })),
];
