// The reader's work on a page as a Jupyter notebook, and back. The format is in docs/saved-work.md.
import { tr } from "../../../display/web/words.js";
import { PAGE, entryFor, entryIds } from "./storage.js";

const NOTEBOOK_FORMAT = 1;
const joined = (source) => [source].flat().join("").replace(/\r\n?/g, "\n");

// `added` lists cells to put at the end, each with its cell_type and source.
export function toNotebook(book, cells, added) {
  const notebook = structuredClone(book);
  const last = added.map((cell, i) => ({
    id: `my-work-${i + 1}`, metadata: {}, ...cell, ...(cell.cell_type === "code" && { execution_count: null, outputs: [] }),
  }));
  notebook.cells.push(...last);
  const bases = {};
  for (const written of notebook.cells) {
    const cell = cells.find((one) => one.id === written.id);
    bases[written.id] = written.cell_type === "code" ? cell?.entry.value.base ?? joined(written.source) : null;
    if (cell) written.source = cell.text;
  }
  const others = entryIds().filter((id) => !(id in bases) && entryFor(id).value.text !== undefined);
  const work = Object.fromEntries(others.map((id) => [id, { text: entryFor(id).value.text, base: entryFor(id).value.base }]));
  notebook.metadata.ensemble_book = { format: NOTEBOOK_FORMAT, page: PAGE, saved: new Date().toISOString(), bases, work };
  return notebook;
}

function parseNotebook(text) {
  try {
    const { cells, metadata } = JSON.parse(text);
    const code = cells.filter((cell) => cell.cell_type === "code").map((cell, i) => ({ id: String(cell.id ?? `loaded-${i}`), text: joined(cell.source) }));
    return { format: NOTEBOOK_FORMAT, page: PAGE, bases: {}, work: {}, ...metadata.ensemble_book, code };
  } catch {
    throw new Error(tr("This file is not a notebook. Choose the .ipynb file that “Download my work” gave you."));
  }
}

// Stores what the notebook holds of the reader's, and gives the ids of those entries. Nothing runs.
export function fromNotebook(text, book) {
  const { format, page, bases, work, code } = parseNotebook(text);
  const sources = new Map(book.cells.map((cell) => [cell.id, joined(cell.source)]));
  if (format !== NOTEBOOK_FORMAT) throw new Error(tr("This file was saved by a later release of the book. Load it there."));
  if (page !== PAGE) throw new Error(tr("This file holds work on the page “{page}”. Open that page, and load it there.", { page }));
  if (!code.some(({ id }) => sources.has(id) || id in bases)) throw new Error(tr("This notebook has none of the cells of this page."));

  const edits = code.map(({ id, text }) => [id, { text, base: bases[id] ?? sources.get(id) }]).filter(([, { text, base }]) => text !== base && text.trim());
  const found = [...edits, ...Object.entries(work)].filter(([, one]) => typeof one?.text === "string");
  for (const [id, { text, base }] of found) entryFor(id).setText(joined(text), typeof base === "string" ? base : undefined, { keep: true });
  return found.map(([id]) => id);
}
