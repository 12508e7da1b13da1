// The reader's work on a page as a Jupyter notebook, and back. The format is in docs/saved-work.md.
import { tr } from "../../../display/web/words.js";
import { shapeOf } from "./code.js";
import { carriedForward, wasTheBooks } from "./earlier.js";
import { whyInDoubt } from "./editions.js";
import { LANGUAGE, PAGE, entryFor, entryIds, isHomeworkEntry, languagesIn } from "./storage.js";

const NOTEBOOK_FORMAT = 1;
const LANGUAGE_CELL = "language"; // the id of the cell with which a translated notebook begins
const joined = (source) => [source].flat().join("").replace(/\r\n?/g, "\n");

// `added` lists cells to put at the end, each with its cell_type and source.
export function toNotebook(book, cells, added, number) {
  const notebook = structuredClone(book);
  const last = added.map((cell, i) => ({
    id: `my-work-${i + 1}`, metadata: {}, ...cell, ...(cell.cell_type === "code" && { execution_count: null, outputs: [] }),
  }));
  const noteOn = ({ id, entry }) => ({ cell_type: "markdown", id: `note-${id}`, metadata: {}, source: `> ${whyInDoubt(entry)}` });
  notebook.cells = [...notebook.cells.flatMap((written) => [...cells.filter((cell) => cell.id === written.id && cell.inDoubt).map(noteOn), written]), ...last];
  const bases = {};
  for (const written of notebook.cells) {
    const cell = cells.find((one) => one.id === written.id);
    bases[written.id] = written.cell_type === "code" ? cell?.entry.value.base ?? joined(written.source) : null;
    if (cell) written.source = cell.text;
  }
  const others = entryIds().filter((id) => !(id in bases) && entryFor(id).value.text !== undefined);
  const work = Object.fromEntries(others.map((id) => [id, { text: entryFor(id).value.text, base: entryFor(id).value.base }]));
  const languages = Object.fromEntries(cells.map((cell) => [cell.id, cell.inDoubt ? [] : [LANGUAGE]]));
  notebook.metadata.ensemble_book = { format: NOTEBOOK_FORMAT, page: PAGE, saved: new Date().toISOString(), number, bases, work, languages };
  return notebook;
}

function parseNotebook(text) {
  try {
    const { cells, metadata } = JSON.parse(text);
    const code = cells.filter((cell) => cell.cell_type === "code").map((cell, i) => ({ id: String(cell.id ?? `loaded-${i}`), text: joined(cell.source) }));
    return { format: NOTEBOOK_FORMAT, page: PAGE, bases: {}, work: {}, ...metadata.ensemble_book, code, isDownload: Boolean(metadata.ensemble_book) };
  } catch {
    throw new Error(tr("This file is not a notebook. Choose the .ipynb file that “Download my work” gave you."));
  }
}

// Stores what the notebook holds of the reader's, and gives the ids of those entries. Nothing runs.
export function fromNotebook(text, book) {
  const { format, page, bases, work, languages, code, isDownload } = parseNotebook(text);
  const sources = new Map(book.cells.map((cell) => [cell.id, joined(cell.source)]));
  if (format !== NOTEBOOK_FORMAT) throw new Error(tr("This file was saved by a later release of the book. Load it there."));
  if (page !== PAGE) throw new Error(tr("This file holds work on the page “{page}”. Open that page, and load it there.", { page }));
  if (!code.some(({ id }) => sources.has(id) || id in bases)) throw new Error(tr("This notebook has none of the cells of this page."));

  // A notebook that is no download has no `bases`, so the book's own cells must be recognised.
  const baseOf = (id) => bases[id] ?? sources.get(id);
  const changed = code.filter(({ id, text }) => id !== LANGUAGE_CELL && text.trim() && text !== baseOf(id) && (isDownload || !wasTheBooks(id, text)));
  const language = code.find(({ id }) => id === LANGUAGE_CELL)?.text.match(/set_language\("(\w+)"\)/)?.[1] ?? "en";
  if (!isDownload && language !== LANGUAGE && changed.some(({ id, text }) => shapeOf(text) === shapeOf(sources.get(id) ?? ""))) {
    throw new Error(tr("This notebook is from the other language edition. Switch the language, and load it there. Both editions then have your work."));
  }

  const edits = changed.map(({ id, text }) => [id, { text, base: baseOf(id) }]);
  const found = [...edits, ...Object.entries(work)].filter(([, one]) => typeof one?.text === "string");
  for (const [id, { text, base }] of found) {
    const forToday = languages || isHomeworkEntry(id) ? joined(text) : carriedForward(joined(text), PAGE);
    const about = { keep: true, languages: isDownload ? languagesIn(languages, id) : [language], baseLanguage: base === sources.get(id) ? LANGUAGE : null };
    entryFor(id).setText(forToday, typeof base === "string" ? base : undefined, about);
  }
  return found.map(([id]) => id);
}
