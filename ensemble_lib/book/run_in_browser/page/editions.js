// The editions share the reader's code, but not the words in their data and cells: `n != "纹理"`
// runs on the English page too, and is always true there.
import { tr } from "../../../display/web/words.js";
import { shapeOf, wordsIn } from "./code.js";
import { carriedForward } from "./earlier.js";
import { LANGUAGE, PAGE } from "./storage.js";

const apartFromNumbers = (code) => shapeOf(carriedForward(code, PAGE)).replace(/\b\d[\d._]*(e-?\d+)?/g, "0").replace(/\[[-0,]*\]/g, "[]");

// Code can depend on words that it does not hold, as sorted(names) does. So it is trusted only if it
// differs from the book's in numbers alone, or is an answer for a check, which deals in numbers.
function mayDependOnWords(text, base, source) {
  const [then, now] = [base, source].map(wordsIn);
  if (wordsIn(text).some((words) => !then.includes(words) || !now.includes(words))) return true;
  if (apartFromNumbers(text) === apartFromNumbers(base)) return false;
  return !/\bcheck_\w+\(/.test(source) || shapeOf(text).includes("feature_names");
}

// Whether the entry's code may give another result here than where it was written.
export function isInDoubt(entry, source) {
  const { text, base = source } = entry.value;
  return text !== undefined && text !== source && !entry.languages.includes(LANGUAGE) && mayDependOnWords(text, base, source);
}

// Whether the book has changed the cell since the reader began on it. Its translation is no change.
export function hasNewVersion(entry, source) {
  const { text, base = "", baseLanguage } = entry.value;
  return text !== undefined && text !== source && (baseLanguage === LANGUAGE ? base !== source : shapeOf(base) !== shapeOf(source));
}

export const whyInDoubt = (entry) => entry.languages.length
  ? tr("You wrote this code in the other language edition. Names and labels differ there (“texture” is “纹理”), so check that it means the same here.")
  : tr("This code may be from the other language edition. Names and labels differ there (“texture” is “纹理”), so check that it means the same here.");
