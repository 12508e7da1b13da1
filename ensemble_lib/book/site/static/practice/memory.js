// The record of the reader's practice, among their saved work. Every page and tab shares it.
import { html, setText } from "../../../../display/web/dom.js";
import { tr } from "../../../../display/web/words.js";
import { BOOK_KEY, askToKeep, otherPages, storedKeys } from "../../../run_in_browser/page/storage.js";
import { isRecord } from "./shapes.js";

const PREFIX = `${BOOK_KEY}practice|`;
const NOT_KEPT = tr("This browser is not keeping your practice, because its storage is full or blocked. What you do here is lost when you leave this page.");
const [records, unsaved, listeners] = [new Map(), new Set(), new Set()];

function read(id) {
  if (unsaved.has(id)) return;
  records.delete(id);
  try {
    const record = JSON.parse(localStorage.getItem(PREFIX + id));
    if (isRecord(id, record)) records.set(id, record);
  } catch {
    // The storage is blocked, or the entry is damaged.
  }
}

const tell = () => [...listeners].forEach((listener) => listener());

// Takes in what other tabs have written.
function catchUp() {
  const held = () => JSON.stringify([...records].sort());
  const before = held();
  new Set([...records.keys(), ...storedKeys(PREFIX).map((key) => key.slice(PREFIX.length))]).forEach(read);
  if (held() !== before) tell();
}
catchUp();
for (const type of ["storage", "pageshow", "visibilitychange", "focus"]) addEventListener(type, catchUp);

// Calls the listener now, and after each change.
export function follow(listener) {
  listeners.add(listener);
  listener();
}

export const recall = (id) => records.get(id);
export const recallAll = (start = "") => [...records].filter(([id]) => id.startsWith(start));

// Later than any record, even one from a device whose clock is ahead.
export const now = () => [...records.values()].reduce((latest, { time }) => Math.max(latest, time + 1), Date.now());

// Stores these pairs of an id and a record.
export function keep(pairs) {
  for (const [id, record] of pairs) {
    records.set(id, record);
    if (Object.keys(record.typed ?? {}).length) askToKeep();
    try {
      localStorage.setItem(PREFIX + id, JSON.stringify({ ...record, v: 1 }));
      unsaved.delete(id);
    } catch {
      unsaved.add(id);
    }
  }
  tell();
}

// Of two records with one id, the later is kept, but another exam never ends one that is under way.
// Gives how many were new.
export function keepLater(pairs) {
  const stays = (here, { time, started }) => here && (here.time >= time || (here.started !== started && !here.handed));
  const later = pairs.filter(([id, record]) => isRecord(id, record) && !stays(records.get(id), record));
  keep(later);
  return later.length;
}

otherPages.set("practice", {
  all: () => Object.fromEntries(records),
  takeIn(values) {
    keepLater(Object.entries(values));
    return !unsaved.size;
  },
});

// `changesTo` is given the record as it now stands, and the time. It may give nothing.
export function change(id, changesTo) {
  read(id);
  const time = now();
  const changes = changesTo(records.get(id), time);
  if (changes) keep([[id, { ...records.get(id), ...changes, time }]]);
}

export function forget(ids = [...records.keys()]) {
  for (const id of ids) [records, unsaved].forEach((held) => held.delete(id));
  storedKeys(PREFIX).filter((key) => ids.includes(key.slice(PREFIX.length))).forEach((key) => localStorage.removeItem(key));
  tell();
}

export function makeWarning() {
  const warning = html("p", { class: "eb-note eb-warning", role: "alert" });
  follow(() => setText(warning, unsaved.size ? NOT_KEPT : ""));
  return warning;
}
