// The homework page's form: a seed, its sheet, and a box for each answer. Python marks them,
// but a printed sheet's boxes and handing in do without it.
import { html, setText } from "../../../display/web/dom.js";
import { tr } from "../../../display/web/words.js";
import { makeCopier } from "./copying.js";
import { python } from "./python.js";
import { NOT_SAVED, entryFor, entryIds, hasUnsavedWork, isHomeworkEntry, onStorageChange } from "./storage.js";
import { canonical, safeName } from "./student.js";
import { writeText } from "./texts.js";

// An answer's id is "answer|seed|key". A key holds no bar, but a seed may.
const answerId = (seed, key) => `answer|${seed}|${key}`;
const partsOfAnswerId = (id) => id.match(/^answer\|(.*)\|(.*)$/s)?.slice(1) ?? [];
// Answers to a printed sheet have this before the seed, which itself never holds a space.
const PAPER = "paper ";
const SHEET_CODE = { key: "sheet", label: tr("Sheet code (four letters)"), options: [], marked: true };

// For a downloaded notebook: a cell for each seed that has answers, which marks them again.
// Only the teacher can mark a printed sheet, so its cell only lists the answers.
export function homeworkCells() {
  const sheets = new Map();
  for (const id of entryIds()) {
    const [seed, key] = partsOfAnswerId(id);
    const { text } = entryFor(id).value;
    if (key && text) sheets.set(seed, { ...sheets.get(seed), [key]: text });
  }
  return [...sheets].map(([seed, answers]) => seed.startsWith(PAPER) ? {
    cell_type: "markdown",
    source: tr("## My answers to a printed sheet\n\nTo change them, use the web page and download again.\n\n{answers}", { answers: JSON.stringify({ [seed.slice(PAPER.length)]: answers }, null, 4).replace(/^/gm, "    ") }),
  } : {
    cell_type: "code",
    source: `from ensemble_lib.checks.homework import homework\n\nhomework(${JSON.stringify(seed)}).check(${JSON.stringify(answers, null, 4)})`,
  });
}

// The number in the form if it has answers, and otherwise one that has.
export function numberAnswered() {
  const typed = entryFor("seed").value.text;
  const answered = entryIds().filter((id) => entryFor(id).value.text).map((id) => partsOfAnswerId(id)[0]?.replace(PAPER, "")).filter(Boolean);
  return answered.includes(canonical(typed)) ? typed : answered[0];
}

// The answers to one sheet as a text, which book/homework/texts.py reads.
function handIn(number, printed, exercises) {
  const answer = ({ key }) => entryFor(answerId((printed ? PAPER : "") + canonical(number), key)).value.text?.trim() ?? "";
  const [answers, code, time] = [exercises.flatMap(({ blanks }) => blanks.map(answer)), printed ? answer(SHEET_CODE) : null, Date.now()];
  const count = answers.filter(Boolean).length;
  if (!count) return { remark: tr("This sheet has no answers yet.") };
  const bytes = new TextEncoder().encode(JSON.stringify([number, code, time, ...answers]));
  return {
    text: writeText("ANSWERS", number, `SHEET ${printed ? safeName(code).toUpperCase() || "PAPER" : "WEB"}`, time, bytes),
    remark: code === "" ? tr("It has no sheet code. Type the code, and copy again.") : tr("Send it to your teacher. Answers in it: {count}.", { count }),
  };
}

// Turns the form to the sheet that a file answers, given the ids of its entries. That need not be
// the sheet that was open when the file was made.
export function chooseLoadedSheet(ids) {
  if (!ids.some(isHomeworkEntry)) return;
  const answered = ids.map((id) => partsOfAnswerId(id)[0]).filter(Boolean);
  const typed = canonical(entryFor("seed").value.text);
  const open = ids.includes("paper") ? PAPER + typed : typed;
  const chosen = [open, PAPER + typed, typed].find((one) => answered.includes(one)) ?? answered[0] ?? open;
  const seed = chosen.replace(PAPER, "");
  entryFor("paper").setText(seed === chosen ? undefined : "yes");
  if (seed !== typed) entryFor("seed").setText(seed);
  if (seed) document.querySelector(".eb-homework form")?.requestSubmit();
}

// Ties a field to its saved text, and calls `onChange` whenever that is other than it was.
function tie(field, entry, onChange) {
  let shown = (field.value = entry.value.text ?? "");
  field.addEventListener("input", () => entry.setText(field.value || undefined));
  entry.listeners.add(() => {
    const text = entry.value.text ?? "";
    if (field.value !== text) field.value = text;
    if (shown !== text) onChange();
    shown = text;
  });
  return field;
}

function makeBlank(seed, { key, label, options, marked }, onChange = () => {}) {
  const [entry, note, others] = [entryFor(answerId(seed, key)), html("span", { class: "eb-mark", id: `mark-${key}` }), html("span", { class: "eb-note" })];
  const choices = [["", tr("Choose…")], ...options].map(([value, text]) => html("option", { value }, text));
  const about = { name: key, "aria-describedby": note.id, autocomplete: "off" };
  const field = options.length ? html("select", about, choices)
    : marked ? html("input", { ...about, type: "text", autocapitalize: "off" }) : html("textarea", { ...about, rows: 3 });
  const mark = ({ outcome = "", message = "" } = {}) => {
    row.dataset.mark = outcome;
    setText(note, message);
  };
  const unmark = () => {
    mark();
    onChange();
  };
  const showOthers = () => setText(others, entry.value.earlier.length ? tr("You also wrote: {answers}", { answers: entry.value.earlier.join("; ") }) : "");
  const row = html("div", { class: "eb-blank" }, html("label", {}, html("span", {}, label), tie(field, entry, unmark)), note, others);
  entry.listeners.add(showOthers);
  showOthers();
  return { key, row, field, mark };
}

function makeExercise(typed, exercise, place, written) {
  const [question, status] = [html("div"), html("p", { class: "eb-status", role: "status" })];
  question.innerHTML = written;
  const blanks = exercise.blanks.map((blank) => makeBlank(canonical(typed), blank, () => setText(status, "")));
  async function check(event) {
    event.preventDefault();
    const answers = Object.fromEntries(blanks.map(({ key, field }) => [key, field.value]));
    try {
      const sheet = await python.ask("homework", { seed: typed, answers }, { onProgress: (text) => setText(status, text) });
      const { marks } = sheet[place];
      blanks.forEach((blank, i) => blank.field.value === answers[blank.key] && blank.mark(marks[i]));
      const marked = marks.filter((_, i) => exercise.blanks[i].marked);
      setText(status, tr("Answers that are right: {right} of {count}.", { right: marked.filter(({ outcome }) => outcome === "right").length, count: marked.length }));
    } catch (error) {
      setText(status, error.message);
    }
  }
  return html("form", { class: "eb-exercise", onsubmit: check },
    question, blanks.map((blank) => blank.row),
    html("div", { class: "eb-row" }, html("button", { class: "eb-run" }, tr("Check exercise {number}", { number: place + 1 })), status));
}

// A printed sheet may have other numbers than the page's, so this has no questions and no verdicts.
function makePaperForm(seed, exercises) {
  const rows = (blanks) => blanks.map((blank) => makeBlank(PAPER + seed, blank).row);
  const part = (...contents) => html("div", { class: "eb-exercise" }, ...contents);
  return [
    part(html("p", {}, tr("Copy the code from the top of your printed sheet, and then your answers. Leave out any exercise that is not on it.")), rows([SHEET_CODE])),
    ...exercises.map(({ title, blanks }) => part(html("p", {}, html("b", {}, title)), rows(blanks))),
    html("p", {}, tr("Your teacher marks these answers. To hand them in, press “Copy my answers” and send the text.")),
  ];
}

// The form goes above the cell, whose sample sheet stands in until the reader has their own.
export function addHomeworkForm(cell) {
  const [sheet, status] = [html("div"), html("p", { class: "eb-status", role: "status" })];
  const warning = html("p", { class: "eb-note eb-warning", role: "alert" });
  const [number, mode] = [entryFor("seed"), entryFor("paper")];
  const field = html("input", { type: "text", autocomplete: "off", required: "", oninput: () => number.setText(field.value || undefined) });
  const paper = html("input", { type: "checkbox", onchange: () => {
    mode.setText(paper.checked ? "yes" : undefined);
    openSheet();
  } });
  let wanted = null; // the sheet that is shown, or on its way

  const handing = html("div", { class: "eb-box", hidden: "" },
    makeCopier(tr("Copy my answers"), () => handIn(field.value.trim(), paper.checked, cell.exercises), { "data-hand-in": "" }));

  async function openSheet() {
    const [typed, printed] = [field.value.trim(), paper.checked];
    if (wanted?.typed === typed && wanted.printed === printed) return;
    const asked = (wanted = { typed, printed });
    const say = (text) => wanted === asked && setText(status, text);
    sheet.replaceChildren(); // or answers would be typed into the other sheet's form
    cell.root.hidden = Boolean(typed) || printed; // or the sample would pass for this student's sheet
    say(printed && !typed ? tr("Type your student number, and press “Get my sheet”.") : "");
    handing.hidden = !typed;
    if (!typed) return;
    try {
      const questions = !printed && await python.ask("homework", { seed: typed, answers: {} }, { onProgress: say });
      if (wanted !== asked) return;
      const parts = printed ? makePaperForm(canonical(typed), cell.exercises) : cell.exercises.map((one, place) => makeExercise(typed, one, place, questions[place].html));
      sheet.replaceChildren(html("p", {}, html("b", {}, tr("Homework for {seed}", { seed: typed }))), ...parts);
      document.dispatchEvent(new Event("ensemble-output"));
      say("");
    } catch (error) {
      say(error.message);
      if (wanted === asked) wanted = null;
    }
  }
  function getSheet(event) {
    event.preventDefault();
    openSheet();
  }
  // What was not entered in this form comes from an earlier visit, a loaded file or another tab.
  function follow() {
    const [typed, printed] = [number.value.text ?? "", Boolean(mode.value.text)];
    if (field.value === typed && paper.checked === printed) return;
    [field.value, paper.checked] = [typed, printed];
    openSheet();
  }
  for (const entry of [number, mode]) entry.listeners.add(follow);
  follow();
  onStorageChange(() => setText(warning, hasUnsavedWork() ? NOT_SAVED : ""));
  cell.root.before(html("div", { class: "eb-homework mathjax_ignore" },
    html("form", { class: "eb-box", onsubmit: getSheet },
      html("div", { class: "eb-row" }, html("label", {}, tr("Your student number"), " ", field), html("button", { class: "eb-run" }, tr("Get my sheet"))),
      html("label", {}, paper, " ", tr("My teacher gave me a printed sheet")), status),
    sheet, warning, handing));
}
