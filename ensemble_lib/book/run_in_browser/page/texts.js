// Work as a text that survives a chat app. The format is in docs/saved-work.md.
import { tr } from "../../../display/web/words.js";
import { safeName } from "./student.js";

const VERSION = 1;
const DIGITS = "0123456789BCDFGHJKLMNPQRSTUVWXYZ";
const START = /EB(?:ANSWERS|LAB|WORK)\d/g;

const counted = (text) => text.normalize("NFKC").toUpperCase().replace(/[^A-Z0-9]/g, "");

// CRC-32, as zlib has it.
function checksum(text) {
  let sum = -1;
  for (const letter of counted(text)) {
    sum ^= letter.charCodeAt(0);
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 && 0xedb88320);
  }
  return (~sum >>> 0).toString(16).toUpperCase().padStart(8, "0");
}

// Numbers of so many bits each, as numbers of another size.
const regrouped = (numbers, from, to) => (Array.from(numbers, (one) => one.toString(2).padStart(from, "0")).join("")
  .match(new RegExp(`.{1,${to}}`, "g")) ?? []).map((bits) => parseInt(bits.padEnd(to, "0"), 2));

const through = (stream, contents) => new Response(new Blob([contents]).stream().pipeThrough(stream));

export function writeText(kind, number, about, time, bytes) {
  const data = regrouped(bytes, 8, 5).map((digit) => DIGITS[digit]).join("").replace(/.{1,20}/g, "$& ");
  const when = new Date(time).toISOString().replace(/T(..):(..).*/, " $1h$2");
  const text = `EB-${kind}-${VERSION} ID ${safeName(number)} ${about} ${when} UTC DATA ${data}`;
  return `${text}CHECK ${checksum(text)}`;
}

export async function writePacked(kind, about, contents) {
  const saved = Date.now();
  const bytes = await through(new CompressionStream("deflate"), JSON.stringify({ ...contents, saved })).arrayBuffer();
  return writeText(kind, contents.number, about, saved, new Uint8Array(bytes));
}

async function readPacked(text) {
  const [, body, kind, data, sum] = text.match(/^(EB(LAB|WORK)1ID.*?UTCDATA([^AEIO]+))CHECK(.{8})/) ?? [];
  if (body && checksum(body) === sum) {
    const bytes = regrouped(Array.from(data, (digit) => DIGITS.indexOf(digit)), 5, 8).slice(0, (data.length * 5) >> 3);
    return { ...await through(new DecompressionStream("deflate"), new Uint8Array(bytes)).json(), kind };
  }
  if (text.startsWith("EBANSWERS")) return { fault: tr("Only the teacher's command reads this text. To move answers, press “Copy all my work”.") };
  return text.match(/^\D+(\d+)ID/)?.[1] > VERSION ? { fault: tr("This text is from a later release of the book. Load it there.") } : null;
}

// Each text among the words: its contents with its `kind`, or else a `fault`.
export async function readTexts(words) {
  const texts = counted(words).replace(START, " $&").replace(/CHECK[\dA-F]{8}/g, "$& ").split(" ")
    .filter((text) => !text.search(START) || text.includes("UTCDATA"));
  if (!texts.length) return [{ fault: tr("No copied work was found in these words. Such a text begins with EB.") }];
  return Promise.all(texts.map(async (text) => {
    const read = await readPacked(text).catch(() => null) ?? { fault: tr("This text is damaged or cut short, and was not loaded. Copy all of it again.") };
    return { number: text.match(/ID(.{1,60}?)(SHEET|PAGE|BOOK)/)?.[1], ...read };
  }));
}
