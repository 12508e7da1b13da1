// The student's number, which is typed on the homework page or under a lab.
import { PAGE, entryFor, pagesWithWork, storedOn } from "./storage.js";

// What all the ways of writing one number have in common, as in checks/homework/variants.py.
export const canonical = (number = "") => number.normalize("NFKC").replace(/\s/g, "").toUpperCase().replace(/^0+(?=\d+$)/, "");

// For a file's name or a chat message.
export const safeName = (number) => number.normalize("NFKC").replace(/\s/g, "").slice(0, 60).match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "";

// This page's, or else another's. A lab's comes before the homework's, which may be any seed.
export function studentNumber() {
  const others = pagesWithWork().reverse().filter((page) => page !== PAGE).map((page) => storedOn(page, "seed").text);
  return [entryFor("seed").value.text, ...others].find((text) => text?.trim())?.trim() ?? "";
}
