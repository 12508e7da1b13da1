// The reader's work, in the browser's localStorage. The format is in docs/saved-work.md.
// Each cell and each answer has an entry of its own, so two tabs seldom write the same one.
import { markOf } from "../../../display/web/mark.js";
import { carriedForward } from "./earlier.js";
import { tr } from "../../../display/web/words.js";

const FORMAT = 1;
const ASKED_KEY = "ensemble-asked-to-keep";
export const BOOK_KEY = `ensemble-book|${new URL(document.querySelector('meta[name="ensemble-root"]').content, location.href).pathname}|`;
export const PAGE = DOCUMENTATION_OPTIONS.pagename.split("/").at(-1);
export const LANGUAGE = document.documentElement.lang.split("-")[0];
const [PAGE_KEY, CLEARED_KEY] = [`${BOOK_KEY}${PAGE}|`, `${BOOK_KEY}cleared`];
export const NOT_SAVED = tr("This browser is not keeping your work, because its storage is full or blocked. Before you leave, download or copy it under “Your work”, at the end of the page.");

// Firefox gives each page that is opened as a file a storage of its own.
export const PAGES_APART = location.protocol === "file:" && navigator.userAgent.includes("Firefox/");

export const isHomeworkEntry = (id) => id === "seed" || id === "paper" || id.startsWith("answer|");

const entries = new Map();
const storageListeners = new Set();
export const onStorageChange = (listener) => storageListeners.add(listener);
export const hasUnsavedWork = () => [...entries.values()].some((entry) => entry.unsaved);

export function storedKeys(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

// Code that was stored without `languages` is from an earlier release.
function parseEntry(stored, isCode, page = PAGE) {
  try {
    const { text, base, baseLanguage, earlier = [], languages, verdict } = JSON.parse(stored ?? "{}");
    const forToday = (one) => one && isCode && !languages ? carriedForward(one, page) : one;
    if ([text ?? "", base ?? "", ...earlier].every((one) => typeof one === "string")) {
      return { text: forToday(text), base, baseLanguage, earlier: earlier.map(forToday), languages, verdict };
    }
  } catch {
    // The entry is damaged. Its text can still be had.
  }
  return { earlier: stored ? [stored] : [] };
}

// What is stored for a cell of another page.
export function storedOn(page, id) {
  try {
    return parseEntry(localStorage.getItem(`${BOOK_KEY}${page}|${id}`), true, page);
  } catch {
    return parseEntry(null);
  }
}

// Asks that the storage is not cleared to make room. Firefox puts that to the reader, so a tab asks
// once, and only when they have typed something.
export function askToKeep() {
  try {
    if (!sessionStorage.getItem(ASKED_KEY)) navigator.storage.persist().catch(() => {});
    sessionStorage.setItem(ASKED_KEY, "yes");
  } catch {
    // Plain http has no navigator.storage.
  }
}

const isEmpty = ({ text, earlier, verdict }) => text === undefined && !earlier.length && !verdict;
const otherThan = (text, versions) => [...new Set(versions)].filter((one) => one !== undefined && one !== text);
export const languagesIn = (record, key) => Array.isArray(record?.[key]) ? record[key] : [];

// Every tab holds the newest text, whichever tab it was typed in.
class Entry {
  listeners = new Set();
  unsaved = false;
  value = parseEntry(null);
  #stored = null; // what the storage held when this tab last read or wrote it
  #ownText; // the text that this tab opened with, or last wrote

  constructor(id, page = PAGE) {
    this.key = `${BOOK_KEY}${page}|${id}`;
    this.page = page;
    this.isCode = !isHomeworkEntry(id);
    this.#read();
    this.#ownText = this.value.text;
  }

  // The editions in which the reader wrote or checked the text. With none, it may be from either.
  get languages() {
    return languagesIn(this.value.languages, markOf([this.value.text]));
  }

  // `text` is undefined for the book's own. The text that it replaces can be had back if another
  // tab wrote it, or with `keep`. A version that is had back has the languages that it had.
  setText(text, base, { keep = false, languages = [], baseLanguage = LANGUAGE } = {}) {
    this.#change((now) => {
      const displaced = keep || now.text !== this.#ownText ? now.text : undefined;
      this.#ownText = text;
      if (text) askToKeep();
      return {
        text,
        base: text === undefined ? undefined : base,
        baseLanguage: text === undefined || !this.isCode ? undefined : base === now.base ? now.baseLanguage : baseLanguage,
        earlier: otherThan(text, [...now.earlier, displaced]),
        languages: [now.text, ...now.earlier].includes(text) ? now.languages : { ...now.languages, [markOf([text])]: languages },
      };
    });
  }

  // Takes the value that another browser has. Every text that either of them has is kept.
  takeIn(theirs) {
    this.#change((now) => {
      const shown = theirs.text === undefined && now.text !== undefined ? now : theirs;
      this.#ownText = shown.text;
      return {
        text: shown.text, base: shown.base, baseLanguage: shown.baseLanguage,
        verdict: shown.verdict ?? now.verdict,
        earlier: otherThan(shown.text, [...theirs.earlier, ...now.earlier, now.text]),
        languages: { ...theirs.languages, ...now.languages },
      };
    });
  }

  // The reader says that the text, as this tab shows it, is right for this edition.
  approve() {
    const checked = { [markOf([this.value.text])]: [...this.languages, LANGUAGE] };
    this.#change((now) => ({ languages: { ...now.languages, ...checked } }));
  }

  setVerdict(verdict) {
    this.#change(() => ({ verdict }));
  }

  forget(text) {
    this.#change((now) => ({ earlier: otherThan(text, now.earlier) }));
  }

  reread() {
    if (this.#read()) this.#tell();
  }

  // The storage was emptied, and not by the book. This tab may hold the only copy.
  holdOn() {
    this.#stored = null;
    this.unsaved = this.value.text !== undefined;
    this.#tell();
  }

  // Takes in what another tab has written, and says whether there was any.
  #read() {
    const before = this.#stored;
    try {
      this.#stored = localStorage.getItem(this.key);
    } catch {
      // The storage is blocked.
    }
    if (this.#stored === before) return false;
    const [mine, theirs] = [this.value, parseEntry(this.#stored, this.isCode, this.page)];
    if (!this.unsaved) this.value = theirs;
    else if (theirs.text !== parseEntry(before, this.isCode, this.page).text) {
      this.value = { ...theirs, earlier: otherThan(theirs.text, [...theirs.earlier, ...mine.earlier, mine.text]), languages: { ...mine.languages, ...theirs.languages } };
    }
    return true;
  }

  #change(changesTo) {
    this.#read();
    const value = (this.value = { ...this.value, ...changesTo(this.value) });
    const marks = otherThan(undefined, [value.text, ...value.earlier]).map((text) => markOf([text]));
    value.languages = this.isCode ? Object.fromEntries(marks.map((mark) => [mark, languagesIn(value.languages, mark)])) : undefined;
    const stored = isEmpty(value) ? null : JSON.stringify({ v: FORMAT, ...value });
    try {
      if (stored) localStorage.setItem(this.key, stored);
      else localStorage.removeItem(this.key);
      [this.#stored, this.unsaved] = [stored, false];
    } catch {
      this.unsaved = true;
    }
    this.#tell();
  }

  #tell() {
    for (const listener of [...this.listeners, ...storageListeners]) listener();
  }
}

export const entryFor = (id) => entries.get(id) ?? entries.set(id, new Entry(id)).get(id);

// The ids of all that is kept for this page, whether or not the page still has a place for it.
export const entryIds = () => [...new Set([...storedKeys(PAGE_KEY).map((key) => key.slice(PAGE_KEY.length)), ...entries.keys()])].sort();

export const pagesWithWork = () => [...new Set(storedKeys(BOOK_KEY).map((key) => key.slice(BOOK_KEY.length).split("|")[0]))].sort();

// Pages whose work is not in entries. Each has all(), which gives its values by id, and takeIn(values).
export const otherPages = new Map();
const entryOn = (page, id) => (page === PAGE ? entryFor(id) : new Entry(id, page));

// By page and then by id, with what this tab could not store.
export function allWork() {
  const ofEntries = (page) => {
    const prefix = `${BOOK_KEY}${page}|`;
    const ids = page === PAGE ? entryIds() : storedKeys(prefix).map((key) => key.slice(prefix.length));
    return Object.fromEntries(ids.map((id) => [id, entryOn(page, id).value]).filter(([, value]) => !isEmpty(value)));
  };
  const pages = [PAGE, ...pagesWithWork(), ...otherPages.keys()].map((page) => [page, otherPages.get(page)?.all() ?? ofEntries(page)]);
  return Object.fromEntries(pages.filter(([, values]) => Object.keys(values).length));
}

// Adds what allWork gave in another browser, and says whether all of it is stored.
export function takeIn(work) {
  askToKeep();
  return Object.entries(work).flatMap(([page, values]) => {
    if (otherPages.has(page)) return otherPages.get(page).takeIn(values);
    if (values.seed && !values.paper) entryOn(page, "paper").setText(undefined); // so that their sheet opens
    return Object.entries(values).map(([id, value]) => {
      const entry = entryOn(page, id);
      entry.takeIn(value);
      return !entry.unsaved;
    });
  }).every(Boolean);
}

function startAfresh() {
  entries.clear();
  location.reload();
}

// For every page of this copy of the book, and in every open tab.
export function clearAllWork() {
  const keys = storedKeys(BOOK_KEY);
  keys.forEach((key) => localStorage.removeItem(key));
  try {
    localStorage.setItem(CLEARED_KEY, "now");
    localStorage.removeItem(CLEARED_KEY);
  } catch {
    // With no storage there is nothing in other tabs that could be reached.
  }
  startAfresh();
}

function catchUp() {
  const known = entries.size;
  for (const id of entryIds()) entryFor(id).reread();
  if (entries.size > known) storageListeners.forEach((listener) => listener());
}

addEventListener("storage", ({ key, newValue, storageArea }) => {
  if (key === CLEARED_KEY && newValue) startAfresh();
  else if (key === null && storageArea === localStorage) entries.forEach((entry) => entry.holdOn());
  else if (key?.startsWith(PAGE_KEY)) catchUp();
});
// A tab that was frozen, or kept for the Back button, has heard nothing. So it looks again when it
// comes back, and before any press can edit, run or download.
for (const type of ["pageshow", "resume", "visibilitychange", "focus", "keydown", "click"]) addEventListener(type, catchUp, { capture: true });
addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());
