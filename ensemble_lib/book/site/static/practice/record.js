// Download the record of practice, load it back, and clear it. docs/saved-work.md has the format.
import { button, html, setText } from "../../../../display/web/dom.js";
import { tr } from "../../../../display/web/words.js";
import { makeMoving } from "../../../run_in_browser/page/moving.js";
import { forget, keepLater, makeWarning, now, recallAll } from "./memory.js";
import { stepsOf } from "./progress.js";
import { isObject, isRecord } from "./shapes.js";

const FORMAT = 1;
const LARGEST = 5e6; // bytes, which is all that a browser will store

function fileOf(sections) {
  const steps = sections.flatMap(stepsOf).filter(({ state }) => state !== "open").map(({ id, outcome }) => [id, { outcome, time: now() }]);
  const file = { ensemble_book_practice: FORMAT, saved: new Date().toISOString(), records: Object.fromEntries([...recallAll(), ...steps]) };
  return new Blob([JSON.stringify(file)], { type: "application/json" });
}

// Gives what to tell the reader.
async function load(file) {
  const read = file.size > LARGEST ? null : await file.text().then(JSON.parse).catch(() => null);
  if (read?.ensemble_book_practice > FORMAT) return tr("This file is from a newer release of the book. Nothing was loaded.");
  const records = read?.ensemble_book_practice === FORMAT && isObject(read.records) && Object.entries(read.records);
  if (!records || !records.every(([id, record]) => isRecord(id, record))) {
    return tr("This file is damaged, or is not one that “Download my record” made. Nothing was loaded.");
  }
  return tr("The file is loaded. Entries that were new to this browser: {count}.", { count: keepLater(records) });
}

export function makeRecordBox(sections) {
  const status = html("p", { role: "status", class: "eb-status" });
  const moving = makeMoving(status);
  const chooser = html("input", { type: "file", hidden: "", async onchange() {
    if (chooser.files.length) setText(status, await load(chooser.files[0]));
    chooser.value = "";
  } });
  function clear() {
    if (!confirm(tr("Clear your problems, concept questions and mock exam from this browser? This cannot be undone. Your code in the labs stays, with its ticks."))) return;
    forget();
    setText(status, tr("Your record is cleared."));
  }
  return html("div", { class: "eb-box eb-record" },
    html("p", {}, tr("Your record is kept in this browser, and is sent nowhere. To keep it safe, or to take it to another device, download it or copy it.")),
    html("div", { class: "eb-row" }, button(tr("Download my record"), () => moving.save(fileOf(sections), "my-practice*.json")), button(tr("Load my record"), () => chooser.click()), button(tr("Clear my record"), clear)),
    chooser, status, moving.parts, makeWarning());
}
