// Fetches Python's files from the site's own folder, once. They are used as bytes, so it does not
// matter what types the server gives them, and they are compressed, so it need not compress them.
// Each is also a script, which is how a page that is opened as a file reads it: see ../python.py.
import { html } from "../../../display/web/dom.js";
import { tr } from "../../../display/web/words.js";
import { UPDATED, pythonOfPage } from "./release.js";

const [STAR, BACKSLASH, GZIP] = [0x2a, 0x5c, 0x1f];
const SILENCE = 20; // seconds without a byte, after which a download has failed

const refusal = (words) => Object.assign(new Error(words), { answered: true });

// Calls `count` with the length of each piece as it arrives.
async function fetchBytes(address, cache, count = () => {}) {
  const name = address.split("/").at(-1);
  const giveUp = new AbortController();
  let timer;
  const heard = () => {
    clearTimeout(timer);
    timer = setTimeout(() => giveUp.abort(), 1000 * SILENCE);
  };
  const lost = () => {
    throw new Error(giveUp.signal.aborted
      ? tr("The server sent nothing of {name} for {seconds} seconds. Check the connection.", { name, seconds: SILENCE })
      : tr("The file {name} did not arrive. Check the connection.", { name }));
  };
  heard();
  const response = await fetch(address, { cache, signal: giveUp.signal }).catch(lost);
  if (!response.ok) throw refusal(tr("The server answered {status} for the file {name}.", { status: response.status, name }));
  const [reader, pieces] = [response.body.getReader(), []];
  for (let piece; !(piece = await reader.read().catch(lost)).done; heard()) {
    pieces.push(piece.value);
    count(piece.value.length);
  }
  clearTimeout(timer);
  return new Blob(pieces);
}

// The bytes of the script's comment. A store may hold a part from before they were scripts.
function commentOf(script) {
  if (script[0] === GZIP) return script;
  const pieces = [];
  let from = script.indexOf(STAR) + 1;
  for (let at = from; (at = script.indexOf(STAR, at) + 1);) {
    if (script[at] !== BACKSLASH) continue;
    pieces.push(script.subarray(from, at));
    from = at + 1;
  }
  return new Blob([...pieces, script.subarray(from, script.lastIndexOf(STAR))]);
}

// Null if the part is damaged: gzip carries a checksum.
async function unpack(blob) {
  const packed = new Blob([commentOf(new Uint8Array(await blob.arrayBuffer()))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer().catch(() => null);
}

async function readPart(address, count) {
  // In this encoding a character's low byte is the file's byte.
  const script = html("script", { charset: "x-user-defined", src: address });
  await new Promise((resolve) => document.head.append(Object.assign(script, { onload: resolve, onerror: resolve })));
  script.remove();
  const text = String(script.data);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  count(bytes.length);
  const contents = await unpack(new Blob([bytes]));
  if (contents) return contents;
  throw new Error(tr("The file {name} is missing from the book's folder, or is damaged. Unpack the whole zip again, and reload the page.", { name: address.split("/").at(-1) }));
}

// The browser's store for this copy of the book. Browsers give none to plain http; their ordinary
// cache serves there. Where there is a service worker, it removes the files of earlier releases.
async function openStore(folder, addresses) {
  try {
    const store = await caches.open(`ensemble-book ${folder}`);
    for (const request of navigator.serviceWorker ? [] : await store.keys()) if (!addresses.includes(request.url)) store.delete(request);
    return store;
  } catch {
    return null;
  }
}

async function fetchPart(address, store, count) {
  const kept = await store?.match(address).then((found) => found?.blob().then(unpack)).catch(() => null);
  if (kept) return kept;
  for (const cache of ["default", "reload"]) { // a damaged copy may be the browser's own
    const bytes = await fetchBytes(address, cache, cache === "default" ? count : undefined);
    const unpacked = await unpack(bytes);
    if (!unpacked) continue;
    await store?.put(address, new Response(bytes)).catch(() => {});
    return unpacked;
  }
  throw refusal(tr("The server's copy of {name} is damaged.", { name: address.split("/").at(-1) }));
}

// An update removes the files that the page names.
async function wasUpdated(folder, files) {
  const manifest = await new Response(await fetchBytes(`${folder}manifest.json`, "no-cache")).json();
  return Object.values(manifest).some(({ file }) => file && !files.includes(file));
}

// The contents of each part that the page names, by the part's name.
export async function downloadParts(folder, progress) {
  const { files, size } = pythonOfPage();
  let received = 0;
  const count = (length) => progress(tr("Loading Python: {done} of {total} MB…", { done: Math.floor((received += length) / 1e6), total: Math.round(size / 1e6) }));
  const each = async (get) => Object.fromEntries(await Promise.all(files.map(async (file) => [file.replace(/-\w+\.bin$/, ""), await get(folder + file)])));
  if (location.protocol === "file:") return each((address) => readPart(address, count));
  const store = await openStore(folder, files.map((file) => folder + file));
  try {
    return await each((address) => fetchPart(address, store, count));
  } catch (error) {
    const updated = error.answered && await wasUpdated(folder, files).catch(() => false);
    throw updated ? Object.assign(new Error(UPDATED), { updated }) : error;
  }
}
