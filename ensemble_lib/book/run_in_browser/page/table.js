// Choosing a table of one's own. The form only writes into its cell: `path`, `target`, and the
// keywords of load_table as `reading` and of compare as `options`. Each control has its keyword's name.
import { button, html, setText } from "../../../display/web/dom.js";
import { tr } from "../../../display/web/words.js";
import { python, whyNoPython } from "./python.js";

const LARGEST_TABLE = 5; // MB
const METRIC_NAMES = {
  "": tr("the usual one"), error: tr("error"), balanced_error: tr("balanced error"), auc: "AUC", log_loss: tr("log loss"), f1: "F1",
  squared_error: tr("squared error"), absolute_error: tr("absolute error"),
};
const FOLD_KINDS = { "": tr("random"), groups: tr("whole groups"), time: tr("in order of time") };
const AUTOMATIC = { "": tr("automatic") };
const TASK_NAMES = { ...AUTOMATIC, classification: tr("classification"), regression: tr("regression") };
const DECIMAL_MARKS = { ...AUTOMATIC, ".": "0.5", ",": "0,5" };
const ENCODING_NAMES = { ...AUTOMATIC, utf_8: "UTF-8", gb18030: "GBK", cp950: "Big5", cp1252: "Windows-1252", cp932: "Shift JIS", cp949: "EUC-KR" };
// The calls in a cell that was saved without these keywords.
const CALLS = { reading: /load_table\(path, target(?=[,)])/, options: /^compare\(.*(?=\)[ \t]*$)/m };

const optionsOf = (pairs) => pairs.map(([value, text]) => html("option", { value }, text));
const menuOf = (name, names) => html("select", { name }, optionsOf(Object.entries(names)));
const columnsMenu = (name) => html("select", { name, multiple: "", size: 3 });
const textBox = (name) => html("input", { name, type: "text", autocapitalize: "off" });
const countBox = (name) => html("input", { name, type: "text", inputmode: "numeric", placeholder: AUTOMATIC[""] });
const labelled = (text, control) => html("label", {}, text, " ", control);
// Messages ask for a choice by its keyword, so the label shows that too.
const keywordRow = ([text, control]) => html("div", { class: "eb-blank" }, labelled(html("span", {}, text, " ", html("code", {}, `${control.name}=`)), control));

// Gives a menu these choices. What was selected stays so, if it is among them.
function refill(menu, pairs) {
  const selected = [...menu.selectedOptions].map((option) => option.value);
  menu.replaceChildren(...optionsOf(pairs));
  for (const option of menu.options) if (selected.includes(option.value)) option.selected = true;
}

function keywordValue(control) {
  if (control.multiple) return [...control.selectedOptions].map((option) => option.value);
  if (control.name === "empty") return control.value.split(/[,，、;；]/).map((text) => text.trim()).filter(Boolean);
  const digits = control.value.normalize("NFKC").trim();
  return control.inputMode === "numeric" && /^\d{1,9}$/.test(digits) ? Number(digits) : control.value;
}

const keywordsOf = (controls) => Object.fromEntries(controls.map((one) => [one.name, keywordValue(one)]).filter(([, value]) => value.length !== 0));

function asPython(value) {
  if (value === null) return "None";
  if (Array.isArray(value)) return `[${value.map(asPython).join(", ")}]`;
  return typeof value === "object" ? `{${Object.entries(value).map((pair) => pair.map(asPython).join(": ")).join(", ")}}` : JSON.stringify(value);
}

function assign(cell, name, value) {
  const [line, pattern] = [`${name} = ${asPython(value)}`, new RegExp(`^${name} *=.*`, "m")];
  cell.setText(pattern.test(cell.text) ? cell.text.replace(pattern, () => line) : `${line}\n${cell.text}`);
}

export function addTableForm(cell) {
  const status = html("p", { class: "eb-status", role: "status" });
  const say = (text) => setText(status, text);
  const [sheet, target, key] = ["sheet", "target", "key"].map((name) => menuOf(name, {}));
  const [metric, folds] = [menuOf("metric", METRIC_NAMES), menuOf("folds", FOLD_KINDS)];
  const [categories, keep] = ["categories", "keep"].map(columnsMenu);
  const ofCells = [
    [tr("Texts that mean missing, with commas between them"), textBox("empty")],
    [tr("Columns to read as text"), categories],
    [tr("Columns to keep although they look like identifiers"), keep],
    [tr("Decimal mark"), menuOf("decimal", DECIMAL_MARKS)],
  ];
  const ofLayout = [
    [tr("Line of the column names, or 0 for none"), countBox("header")],
    [tr("Character between cells"), textBox("separator")],
    [tr("Encoding"), menuOf("encoding", ENCODING_NAMES)],
  ];
  const ofComparing = [
    [tr("Task"), menuOf("task", TASK_NAMES)],
    [tr("Number of folds"), countBox("cv")],
    [tr("Most rows to use"), countBox("max_rows")],
  ];
  const controlsOf = (rows) => rows.map(([, control]) => control);
  const layout = [sheet, ...controlsOf(ofLayout)];

  const keyLabel = labelled(tr("by the column"), key);
  const sheetRow = html("div", { class: "eb-row", hidden: "" }, labelled(tr("Worksheet"), sheet));
  const choice = html("div", { class: "eb-row", hidden: "" },
    labelled(tr("The column to predict"), target), labelled(tr("Metric"), metric), labelled(tr("Folds"), folds), keyLabel,
    button(tr("Compare"), compare, { class: "eb-run" }));
  const more = html("details", { class: "eb-fold", hidden: "" }, html("summary", {}, tr("More choices")), [...ofCells, ...ofLayout, ...ofComparing].map(keywordRow));
  const form = html("form", { class: "eb-table eb-box", onchange: change, onsubmit: (event) => event.preventDefault(), ondragover: drop, ondrop: drop },
    labelled(
      tr("Choose a CSV or Excel file of up to {most} MB, or drop one here. It stays in your browser.", { most: LARGEST_TABLE }),
      html("input", { type: "file", onclick: (event) => (event.target.value = ""), oncancel: change })), // "cancel" with a file: the same one again
    status, sheetRow, choice, more);
  let [path, chosenTarget, latest] = [null, null, null]; // `latest` is the newest request for the columns
  cell.root.before(form);
  if (/^path *= *["']/m.test(cell.entry.value.text ?? "")) say(tr("The page keeps your code, but not your file. Choose the file again."));

  function change({ target: control }) {
    if (control.type === "file") take(control.files[0]);
    else if (control === target) assign(cell, "target", (chosenTarget = target.value));
    else if (layout.includes(control)) findColumns();
    else writeKeywords();
  }

  function drop(event) {
    event.preventDefault();
    if (event.type === "drop") take(event.dataTransfer.files[0]);
  }

  function writeAll() {
    assign(cell, "path", path);
    assign(cell, "target", chosenTarget);
    writeKeywords();
  }

  function writeKeywords() {
    keyLabel.hidden = !folds.value;
    const reading = keywordsOf([...layout, ...controlsOf(ofCells)]);
    const options = { ...keywordsOf([metric, ...controlsOf(ofComparing)]), ...folds.value && { [folds.value]: key.value } };
    for (const [name, keywords] of Object.entries({ reading, options })) {
      if (!cell.text.includes(`**${name}`)) cell.setText(cell.text.replace(CALLS[name], `$&, **${name}`));
      assign(cell, name, keywords);
      if (!cell.text.includes(`**${name}`)) say(tr("Add **{name} to its call in the cell below, or these choices have no effect.", { name }));
    }
  }

  async function take(file) {
    if (!file) return;
    latest = null;
    choice.hidden = sheetRow.hidden = more.hidden = true;
    if (whyNoPython()) return say(whyNoPython());
    if (file.size > LARGEST_TABLE * 1e6) {
      return say(tr("This file holds {size} MB, and the limit in a web page is {most} MB. Save fewer rows or columns, or use a notebook.", { size: (Math.ceil(file.size / 1e5) / 10).toFixed(1), most: LARGEST_TABLE }));
    }
    try {
      python.give(file.name, await file.arrayBuffer());
    } catch (error) {
      return say(error.message);
    }
    if (file.name !== path) startAfresh(file.name); // a corrected file keeps its choices
    writeAll();
    cell.spoilOutput(); // the code may be as it was, but the file is not
    cell.page.changed();
    findColumns();
  }

  function startAfresh(name) {
    [path, chosenTarget] = [name, null];
    for (const control of [...layout, ...controlsOf([...ofCells, ...ofComparing]), metric, folds]) control.value = "";
  }

  async function findColumns() {
    const request = (latest = askForColumns());
    const found = await request;
    if (latest !== request) return;
    const { sheets, names = [], refusal } = found;
    const asked = sheet.value;
    refill(sheet, [["", AUTOMATIC[""]], ...sheets.map((name) => [name, name])]);
    if (sheet.value !== asked) return findColumns(); // the file no longer has that sheet
    if (!refusal) {
      for (const menu of [target, key, categories, keep]) refill(menu, names.map((name) => [name, name]));
      if (!names.includes(chosenTarget)) chosenTarget = null;
      target.value = chosenTarget ?? found.target;
    }
    [sheetRow.hidden, choice.hidden, more.hidden] = [sheets.length < 2, Boolean(refusal), false];
    more.open ||= /\w=/.test(refusal ?? "");
    say(refusal ?? tr("“{name}” is ready. Choose the column to predict, and press Compare.", { name: path }));
    writeAll();
  }

  async function askForColumns() {
    try {
      await python.start(say);
      say(tr("Reading the file…"));
      return await python.ask("columns", { path, ...keywordsOf(layout) });
    } catch (error) {
      return { sheets: [], refusal: error.message };
    }
  }

  async function compare() {
    if ((await latest).refusal) return;
    say("");
    if (!cell.text.includes(JSON.stringify(path))) writeAll(); // as after Reset
    const running = cell.page.run(cell);
    cell.status.scrollIntoView({ block: "center" });
    await running;
    if (cell.root.dataset.run !== "failed") return;
    more.open = true;
    say(tr("The comparison did not finish. If the message below the cell asks for a choice, such as empty=, make it here and press Compare again."));
  }
}
