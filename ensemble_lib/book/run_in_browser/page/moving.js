// All of the book's work as one text, for another browser or another copy of the book.
import { button, html, setText } from "../../../display/web/dom.js";
import { download, mayNotDownload } from "../../../display/web/files.js";
import { tr } from "../../../display/web/words.js";
import { makeCopier } from "./copying.js";
import { drawLab } from "./labs.js";
import { PAGES_APART, allWork, takeIn } from "./storage.js";
import { canonical, safeName, studentNumber } from "./student.js";
import { readTexts, writePacked } from "./texts.js";

const APART = tr("Firefox keeps the work of each page apart when the book is opened from a folder. So clearing, copying and loading reach only this page, in this language. Chrome and Edge keep it together.");

async function copyAll() {
  const work = allWork();
  if (!Object.keys(work).length) return { remark: tr("This browser has no work to copy.") };
  return { text: await writePacked("WORK", "BOOK", { number: studentNumber(), work }) };
}

// Gives what to tell the reader.
function load({ number, work }) {
  const isOwn = !Object.keys(allWork()).length || (number && canonical(number) === canonical(studentNumber()));
  if (!isOwn && !confirm(tr("Add this text to the work in this browser? Do so only if both are yours. Its student number: {number}", { number: number || "–" }))) {
    return tr("Nothing was loaded.");
  }
  return takeIn(work)
    ? tr("Work is loaded for these pages: {pages}. Any code or answer that it replaced is kept beside it.", { pages: Object.keys(work).join(", ") })
    : tr("Not all of the work was kept, because this browser's storage is full or blocked.");
}

// Also gives `save`, which downloads a file. Its name has the number in place of the *.
// `instead` says what to do if that fails.
export function makeMoving(status, instead = tr("Copy your work as text instead.")) {
  const [field, results] = [html("textarea", { rows: 2, spellcheck: "false" }), html("div", { "aria-live": "polite" })];
  async function paste() {
    const texts = await readTexts(field.value);
    results.replaceChildren(...texts.map((text) => text.kind === "LAB" ? drawLab(text)
      : html("p", { class: text.fault && "eb-warning" }, text.number && `${text.number}: `, text.fault ?? load(text))));
    if (!texts.some(({ fault }) => fault)) field.value = "";
  }
  const fold = html("details", { class: "eb-moving" }, html("summary", {}, tr("Move my work as text")),
    html("div", { class: "eb-box" },
      makeCopier(tr("Copy all my work"), copyAll),
      html("label", {}, tr("In the other browser or copy of the book, paste the text here. A teacher can paste students' labs here to read them."), field),
      html("div", { class: "eb-row" }, button(tr("Load the text"), paste)), results));

  function warn() {
    setText(status, `${tr("If no file arrives, this browser has blocked it.")} ${instead}`);
    if (!mayNotDownload()) return;
    fold.open = true;
    status.scrollIntoView({ block: "center" });
  }
  function save(blob, name, number = studentNumber()) {
    download(blob, name.replace("*", number && `-${safeName(number)}`));
    warn();
  }
  const isSafari = navigator.vendor.startsWith("Apple"); // as is every browser on an iPhone
  const week = isSafari && html("p", {}, tr("This browser may delete your work if you do not visit the book for seven days. Keep a copy."));
  return { parts: [week, PAGES_APART && html("p", {}, APART), fold], save, warn };
}
