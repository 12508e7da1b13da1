/* global SITE, clients, registration, skipWaiting */
// Keeps the book for use with no network. offline.py lists each release's files, marks each page
// with its release, and writes SITE above this. static/offline.js reports what a page has loaded.
// A file is stored under its checksum, and a tab gets only the files of its own page's release.

const ROOT = registration.scope;
const [PAGES, PYTHON] = [`ensemble-book-pages ${ROOT}`, `ensemble-book ${ROOT}_live/`];
const LIST = `${ROOT}offline.json`;
const [PATIENCE, SILENCE] = [3, 15]; // seconds to wait for the network, with a kept copy and without
const LANES = 6;
const MARK = /<meta name="ensemble-site" content="(\w+) ([^"]*)"/;

const isPage = (name) => name.endsWith(".html");
const isPython = (name) => name.startsWith("_live/");
const languageOf = (name) => Object.keys(SITE.notKept).find((folder) => name.startsWith(`${folder}/`)) ?? "en";
const within = (seconds, promise) => Promise.race([promise, new Promise((_, reject) => setTimeout(reject, 1000 * seconds, new Error("No answer")))]);

// The file that an address means, among these. A host may leave out ".html" and "index.html".
function nameAt(address, has) {
  if (!address.startsWith(ROOT)) return undefined;
  const path = address.slice(ROOT.length).split(/[?#]/)[0];
  return [path, `${path}.html`, `${path}index.html`].find(has);
}
const nameIn = (list, address) => list && nameAt(address, (name) => Object.hasOwn(list.files, name));

// THE STORE. Beside the files it has notes: each release's list, each tab's release, the `newest`
// release, the `current` one, which is shown with no network, and whether the `whole` book is wanted.

const read = async (note) => (await caches.match(`${LIST}?${note}`, { cacheName: PAGES }))?.json();
const write = async (note, value) => (await caches.open(PAGES)).put(`${LIST}?${note}`, new Response(JSON.stringify(value)));
const listOf = (release) => read(`list=${release}`);
const currentAndNewest = async () => (await Promise.all(["current", "newest"].map((note) => read(note).then(listOf)))).filter(Boolean);

// Python's files are where page/download.js looks for them. Their names hold their checksums.
const storeOf = (name) => (isPython(name) ? PYTHON : PAGES);
const keyOf = (list, name) => ROOT + (isPython(name) ? name : `${name}?${list.files[name][0]}`);
const stored = (list, name) => caches.match(keyOf(list, name), { cacheName: storeOf(name) });
const keysOf = async (store) => (await (await caches.open(store)).keys()).map(({ url }) => url);
const allKeys = async () => new Set([...await keysOf(PAGES), ...await keysOf(PYTHON)]);

const tabs = new Map(); // which serves if the store is full
async function noteTab(id, release, opening) {
  tabs.set(id, release);
  await write(`tab=${id}`, { release, opening }).catch(() => {});
}

// Removes all that belongs to no release in use. A tab that is opening is not yet among the clients.
async function tidy() {
  const open = (await clients.matchAll({ includeUncontrolled: true })).map(({ id }) => `tab=${id}`);
  const [keys, notes] = [await allKeys(), ["current", "newest", "whole"]];
  const releases = new Set([await read("current"), await read("newest")]);
  for (const note of [...keys].map((key) => key.split("?")[1]).filter((note) => note?.startsWith("tab="))) {
    const { release, opening } = await read(note);
    if (!open.includes(note) && !(Date.now() - opening < 60_000)) continue;
    notes.push(note);
    releases.add(release);
  }
  for (const release of releases) {
    const list = await listOf(release);
    if (!list) return; // its files cannot be told
    notes.push(`list=${release}`);
    for (const name in list.files) keys.delete(keyOf(list, name));
  }
  for (const note of notes) keys.delete(`${LIST}?${note}`);
  for (const key of keys) await (await caches.open(storeOf(key.slice(ROOT.length)))).delete(key);
}

// FETCHING

// The whole response, with no trace of a redirect.
async function download(address, cache) {
  const giveUp = new AbortController();
  try {
    const { body, status, headers } = await within(SILENCE, fetch(address, { cache, signal: giveUp.signal }));
    const [reader, pieces] = [body.getReader(), []];
    for (let piece; !(piece = await within(SILENCE, reader.read())).done;) pieces.push(piece.value);
    const kept = [...headers].filter(([name]) => /^content-(type|security-policy)$/.test(name));
    return new Response(new Blob(pieces), { status, headers: [...kept, ["cache-control", "no-cache"]] });
  } catch (error) {
    giveUp.abort();
    throw error;
  }
}

// Those who ask for something that is on its way wait for the same download.
const arriving = new Map();
function once(key, work) {
  if (!arriving.has(key)) arriving.set(key, work().finally(() => arriving.delete(key)));
  return arriving.get(key);
}

// Naming the release that is expected takes the request past a host's own cache.
const fetchList = (expected = "") => once(LIST, async () => {
  const list = await (await download(`${LIST}?${expected}`, "no-cache")).json();
  if (!list.release || !list.files) throw new Error("This is not the book's list");
  await write(`list=${list.release}`, list);
  await write("newest", list.release);
  return list;
});

// A page is known by its mark, since some hosts add to every page.
async function isGenuine(list, name, response) {
  if (list.files[name][0] === list.release) {
    const text = await response.text();
    return text.match(MARK)?.slice(1).join() === [list.release, name].join() && text.includes("</html>");
  }
  const bytes = new Uint8Array(await response.arrayBuffer()).filter((byte) => byte !== 13);
  const digest = [...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))];
  return digest.map((byte) => byte.toString(16).padStart(2, "0")).join("").startsWith(list.files[name][0]);
}

// The release's own file. What a page has just loaded comes from the browser's cache, with no download.
async function fetchFile(list, name, address = ROOT + name) {
  for (const cache of ["force-cache", "reload"]) {
    const response = await download(address, cache);
    if (await isGenuine(list, name, response.clone())) return response;
  }
  throw Object.assign(new Error(`The server has another ${name}`), { name: "OtherFile" });
}

// `loaded` has the addresses that a page has asked for. A page is stored after all that it needs.
function keep(list, name, loaded = []) {
  const key = keyOf(list, name);
  return once(key, async () => {
    if (await stored(list, name)) return;
    const response = await fetchFile(list, name, loaded.find((address) => nameIn(list, address) === name));
    if (isPage(name)) await keepParts(list, [...loaded, ...namedBy(await response.clone().text(), ROOT + name)]);
    await (await caches.open(storeOf(name))).put(key, response);
  });
}

// Whatever in a page looks like a file's address, except in a link.
const namedBy = (text, base) => [...text.replace(/<a [^>]*>/g, "").matchAll(/"([\w./-]+\.\w+(\?[\w=]*)?)"/g)]
  .filter(([, address]) => !address.startsWith("/")).map(([, address]) => new URL(address, base).href);

function keepParts(list, addresses) {
  const names = new Set(addresses.map((address) => nameIn(list, address)));
  return inLanes([...names].filter((name) => name && !isPage(name) && !isPython(name)), (name) => keep(list, name, addresses));
}

// The first failure ends it.
async function inLanes(waiting, work) {
  const lane = async () => {
    while (waiting.length) await work(waiting.shift());
  };
  await Promise.all(Array.from({ length: LANES }, lane)).finally(() => waiting.splice(0));
}

// KEEPING UP

async function keepVisit({ release, loaded }) {
  if (release !== await read("newest")) await fetchList(release).catch(() => {});
  const list = await listOf(release);
  if (!list) return;
  await keepParts(list, loaded);
  const roots = Object.keys(list.files).filter((name) => /^(\w+\/)?index\.html$/.test(name));
  await inLanes([nameIn(list, loaded[0]), ...roots].filter(Boolean), (name) => keep(list, name, loaded));
}

// What the reader has of any release, they are to have of the newest.
async function wantedOf(list, keys) {
  const names = Object.keys(list.files);
  if (await read("whole")) return names;
  const before = await listOf(await read("current"));
  const python = Object.keys(before?.files ?? {}).filter(isPython);
  const hadPython = python.length && python.every((name) => keys.has(ROOT + name));
  const held = new Set([...keys].map((key) => nameIn(list, key)));
  return names.filter((name) => (isPython(name) ? hadPython : held.has(name)));
}

let progress = null; // the latest catching up: its share `done`, and whether it has `ended`, or its `failure`
let queue = Promise.resolve();

// The newest release becomes the current one only when all that is wanted of it has arrived.
function catchUp(first) {
  const mine = (progress = { done: 0 });
  const work = async () => {
    await first;
    const [list, keys] = [await listOf(await read("newest")) ?? await fetchList(), await allKeys()];
    const wanted = await wantedOf(list, keys);
    const missing = wanted.filter((name) => !keys.has(keyOf(list, name)));
    const sizeOf = (names) => names.reduce((sum, name) => sum + list.files[name][1], 0);
    const total = sizeOf(wanted);
    mine.done = 1 - sizeOf(missing) / total;
    await inLanes(missing, async (name) => {
      if (progress !== mine) throw new Error("A later request takes over");
      await keep(list, name);
      mine.done += sizeOf([name]) / total;
    });
    await write("current", list.release);
    await tidy();
  };
  return (queue = queue.then(work).catch((error) => (mine.failure = error.name)).then(() => (mine.ended = true)));
}

async function status() {
  if (!await read("whole")) return {};
  const { done, ended, failure } = progress;
  const [list, keys] = [await listOf(await read("current")), await allKeys()];
  const kept = Boolean(list) && Object.keys(list.files).every((name) => keys.has(keyOf(list, name)));
  return { wanted: true, kept, outdated: list?.release !== await read("newest"), done, ended, failure };
}

// A page sends what it has `loaded`, with its own address first, or whether the `whole` book is
// wanted. While it waits for the book it keeps asking, and so the browser keeps this worker alive.
async function hear({ data: { release, loaded, whole, isNew }, source, ports }) {
  const work = [];
  try {
    if (loaded) {
      await noteTab(source.id, release);
      work.push(keepVisit({ release, loaded }).catch(() => {}));
    }
    if (whole !== undefined) await write("whole", whole);
    if (whole === false) {
      progress = { ended: true };
      await queue;
      await Promise.all([caches.delete(PAGES), caches.delete(PYTHON)]);
    } else if (whole || isNew || !progress) work.push(catchUp(whole ? fetchList().catch(() => {}) : work[0]));
    ports[0].postMessage(await status());
  } catch (error) {
    ports[0].postMessage({ wanted: true, ended: true, failure: error.name });
  }
  await Promise.all(work);
}

// ANSWERING

// The release of a page that is on its way, or undefined if it is no page of the book.
async function releaseOf(response) {
  const [reader, decoder] = [response.clone().body?.getReader(), new TextDecoder()];
  let top = "";
  for (let piece; reader && top.length < 4000 && !MARK.test(top) && !(piece = await reader.read()).done;) top += decoder.decode(piece.value);
  reader?.cancel().catch(() => {});
  return top.match(MARK)?.[1];
}

// Another site may come to have this address, as happens on localhost.
async function leaveIfGone() {
  if ((await download(location.href, "no-cache")).status === 404) await registration.unregister();
}

async function notKept(list, name) {
  const links = [];
  for (const other of Object.keys(list.files).filter((one) => isPage(one) && !one.endsWith("index.html"))) {
    const title = (await (await stored(list, other))?.text())?.match(/<title>(.*?)( &#8212; |<)/)?.[1];
    if (title) links.push(`<li><a href="${ROOT}${other}">${title}</a></li>`);
  }
  const page = SITE.notKept[languageOf(name)].replace("</ul>", (end) => links.join("") + end);
  return new Response(page, { status: 503, headers: { "content-type": "text/html; charset=utf-8" } });
}

async function keptPage(address, lists) {
  for (const list of lists) {
    const name = nameIn(list, address);
    const response = name && await stored(list, name);
    if (response) return { response, release: list.release };
  }
  return null;
}

// The network's page if it answers, so that an update shows at once. Otherwise the kept one.
async function answerPage(event) {
  const { request } = event;
  const lists = await currentAndNewest().catch(() => []);
  const list = lists.find((one) => nameIn(one, request.url));
  const kept = await keptPage(request.url, lists);
  const later = (work) => event.waitUntil(work.catch(() => {}));
  const fromNetwork = async () => {
    const response = await fetch(request, { cache: "no-cache" });
    if (kept && response.status > 501) return kept; // a gateway's answer, or a portal's
    const release = await releaseOf(response);
    if (!release && list) later(leaveIfGone());
    if (release && release === kept?.release) await response.clone().blob(); // it may yet stall
    return { response, release };
  };
  let page;
  try {
    page = await (list ? within(kept ? PATIENCE : SILENCE, fromNetwork()) : fromNetwork());
  } catch {
    if (!kept) return list ? notKept(list, nameIn(list, request.url)) : Response.error();
    page = kept;
    later(fetchList().then(({ release }) => release === kept.release || catchUp())); // the network may only be slow
  }
  if (page.release) later(noteTab(event.resultingClientId, page.release, Date.now()));
  return page.response;
}

async function answerPart({ request, clientId }) {
  const release = tabs.get(clientId) ?? (await read(`tab=${clientId}`).catch(() => null))?.release;
  if (!release) return fetch(request);
  const list = await listOf(release).catch(() => null);
  if (!list) return fetch(request, { cache: "no-cache" }); // the first page of a new release
  const name = nameIn(list, request.url);
  if (!name || isPage(name)) return fetch(request);
  try {
    await keep(list, name, [request.url]);
    return await stored(list, name) ?? await fetch(request);
  } catch (error) {
    if (error.name === "QuotaExceededError") return fetchFile(list, name, request.url);
    if (error.name !== "OtherFile") return Response.error();
    if ((await fetchList()).release === release) return fetch(request); // the host has changed the file
    (await clients.get(clientId))?.postMessage("updated");
    return Response.error();
  }
}

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("message", (event) => event.waitUntil(hear(event)));
addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  const name = method === "GET" && nameAt(url, (one) => SITE.top.includes(one.split("/")[0]));
  if (name && !isPython(name)) event.respondWith(mode === "navigate" ? answerPage(event) : answerPart(event));
});
