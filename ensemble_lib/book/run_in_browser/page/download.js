// Fetches Python's files from the site's own folder, once. They are used as bytes, so it does not
// matter what types the server gives them, and they are compressed, so it need not compress them.
import { tr } from "../../../display/web/words.js";
import { checkPython } from "./release.js";

const SILENCE = 20; // seconds without a byte, after which a download has failed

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
  if (!response.ok) throw new Error(tr("The server answered {status} for the file {name}.", { status: response.status, name }));
  const [reader, pieces] = [response.body.getReader(), []];
  for (let piece; !(piece = await reader.read().catch(lost)).done; heard()) {
    pieces.push(piece.value);
    count(piece.value.length);
  }
  clearTimeout(timer);
  return new Blob(pieces);
}

// Null if the bytes are damaged: gzip carries a checksum.
const gunzip = (bytes) =>
  new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer().catch(() => null);

// The browser's store for this copy of the book, less the files of earlier releases. Browsers give
// none to plain http; their ordinary cache serves there.
async function openStore(folder, addresses) {
  try {
    const store = await caches.open(`ensemble-book ${folder}`);
    for (const request of await store.keys()) if (!addresses.includes(request.url)) store.delete(request);
    return store;
  } catch {
    return null;
  }
}

async function fetchPart(address, store, count) {
  const kept = await store?.match(address).then((found) => found?.blob()).catch(() => null);
  const contents = kept && await gunzip(kept);
  if (contents) return contents;
  for (const cache of ["default", "reload"]) { // a damaged copy may be the browser's own
    const bytes = await fetchBytes(address, cache, cache === "default" ? count : undefined);
    const unpacked = await gunzip(bytes);
    if (!unpacked) continue;
    await store?.put(address, new Response(bytes)).catch(() => {});
    return unpacked;
  }
  throw new Error(tr("The server's copy of {name} is damaged.", { name: address.split("/").at(-1) }));
}

async function listParts(folder) {
  const manifest = await new Response(await fetchBytes(`${folder}manifest.json`, "no-cache")).json().catch(() => {
    throw new Error(tr("The server's copy of manifest.json is damaged."));
  });
  checkPython(Object.values(manifest).map(({ file }) => file));
  return Object.entries(manifest).map(([name, { file, size }]) => ({ name, size, address: folder + file }));
}

// The contents of each part that the manifest lists, by the part's name.
export async function downloadParts(folder, progress) {
  const parts = await listParts(folder);
  const store = await openStore(folder, parts.map((part) => part.address));
  const total = Math.ceil(parts.reduce((sum, part) => sum + part.size, 0) / 1e6);
  let received = 0;
  const count = (length) => progress(tr("Loading Python: {done} of {total} MB…", { done: Math.floor((received += length) / 1e6), total }));
  try {
    return Object.fromEntries(await Promise.all(parts.map(async ({ name, address }) => [name, await fetchPart(address, store, count)])));
  } catch (error) { // an update meanwhile removes the files that were listed
    throw await listParts(folder).then(() => error, (later) => (later.updated ? later : error));
  }
}
