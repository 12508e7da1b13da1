// The search page. MiniSearch looks through PASSAGES, which search.py writes.
import MiniSearch from "minisearch/dist/es/index.js";
import { tr } from "../../../display/web/words.js";
import "./book.js";

const MOST = 40; // results
const SNIPPET = document.documentElement.lang === "en" ? 220 : 100; // characters
const HINT = tr("Try a term in English or Chinese (out of bag, 包外), an equation (8.11), a figure or exercise of the textbook (图8.3, 习题8.3), or a name from the library.");

// What a number can be the number of. "Figure 8.3" and "图8.3" are both the term "figure8.3".
const KINDS = {
  z: "z|eqn?s?\\.?|equations?|formula|公式|式",
  figure: "figs?\\.?|figures?|图",
  exercise: "exercises?|习题|练习",
  table: "tables?|表",
  section: "sections?|§+",
};
const NUMBER = "\\d+(?:\\.\\d+)+";
const CITED = `(?<kind>${Object.values(KINDS).join("|")})\\s*\\(?(?<list>${NUMBER}(?:(?:,? and |, | to |–)z?${NUMBER})*)`;
const TOKEN = new RegExp(`${CITED}|(?<number>${NUMBER})|(?<han>\\p{sc=Han}+?(?=(?:公式|式|图|习题|练习|表)\\s*\\(?${NUMBER})|\\p{sc=Han}+)|[\\p{sc=Latin}\\p{sc=Greek}\\d]+`, "giu");
const ASKING = /为什么|什么|为何|如何|怎么样?|怎样|请问|意思|要用|[是的吗呢和与]/g;
const CODE = /^\S*(_|[a-z][A-Z])\S*$/; // a library name that is not also a plain word
const COMMON = new Set("a an and are do does how in is of the to what why".split(" "));

const singular = (word) => word.replace(/(?<=..)ies$/, "y").replace(/(?<=ss|x|ch|sh|ias)es$|(?<=..[^siu])(?<!ia)s$/, "");

// "8.1 to 8.3" names 8.2 as well, and whatever cites section 8.3.1 cites section 8.3.
function numbersIn(list) {
  const numbers = list.match(new RegExp(NUMBER, "g"));
  for (const [, stem, from, to] of list.matchAll(/(\d+\.(?:\d+\.)?)(\d\d?)(?: to |–)z?\1(\d\d?)/gi)) {
    for (let n = Number(from) + 1; n < to; n++) numbers.push(stem + n);
  }
  return [...numbers, ...numbers.flatMap((number) => number.match(/^\d+\.\d+(?=\.)/) ?? [])];
}

// The terms of a text, each with its place. Chinese has no spaces, so its terms are pairs of characters.
// A passage also gets the looser terms that should find it: bare numbers, and single characters.
function tokens(text, loose) {
  const found = [];
  for (const { 0: whole, index, groups } of text.replace(ASKING, (word) => " ".repeat(word.length)).matchAll(TOKEN)) {
    const add = (term, start = index, length = whole.length) => found.push({ term, start, end: start + length });
    if (groups.kind) {
      const kind = Object.keys(KINDS).find((one) => new RegExp(`^(${KINDS[one]})$`, "i").test(groups.kind));
      for (const number of loose ? numbersIn(groups.list) : groups.list.match(new RegExp(NUMBER, "g"))) {
        add(kind + number);
        if (loose) add(number);
      }
    } else if (groups.han) {
      for (let i = 0; i < whole.length; i++) {
        if (i + 1 < whole.length) add(whole.slice(i, i + 2), index + i, 2);
        if (loose || whole.length === 1) add(whole[i], index + i, 1);
      }
    } else if (!COMMON.has(whole.toLowerCase())) add(singular(whole.toLowerCase()));
  }
  return found;
}

const terms = (text, loose = false) => tokens(text, loose).map(({ term }) => term);

function search(query) {
  const index = new MiniSearch({
    fields: ["names", "heading", "text"],
    stringifyField: (value) => [value].flat().join(" ; "),
    tokenize: (text) => terms(text, true),
    searchOptions: {
      tokenize: (text) => terms(text),
      boost: { names: 6, heading: 3 },
      boostDocument: (id) => PASSAGES[id].weight,
      prefix: (term, i, all) => i === all.length - 1 && /^[a-z]{3,}$/.test(term),
    },
  });
  index.addAll(PASSAGES.map((passage, id) => ({ ...passage, id })));
  const whole = index.search(query, { combineWith: "AND" });
  // Failing that, any of the words will do, and section 8.3 will do for 8.3.1.
  const hits = whole.length ? whole : index.search(query.replace(/(\d+\.\d+)\.\d+/g, "$& §$1"));

  // Whatever the scores, the passage that defines the very thing asked for is first.
  const asked = terms(query).join(" ");
  const standing = ({ id }) => {
    const { names, weight, heading, anchor } = PASSAGES[id];
    const term = anchor.startsWith("term-");
    if (!term && CODE.test(heading) && heading.toLowerCase() === query.toLowerCase()) return 3;
    if (weight < 1 || !names.some((name) => [asked, `z${asked}`].includes(terms(name).join(" ")))) return 0;
    return term ? 2 : weight;
  };
  const ranked = hits.map((hit) => ({ ...PASSAGES[hit.id], matched: new Set(hit.terms), standing: standing(hit) }));
  ranked.sort((a, b) => b.standing - a.standing);

  // A section is listed once, by the best of its passages.
  const sections = new Map();
  for (const one of ranked) {
    const key = `${one.page} ${one.heading}`;
    if (!sections.has(key)) sections.set(key, one);
  }
  return { results: [...sections.values()], partial: !whole.length };
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function marked(text, matched) {
  const parts = [];
  let done = 0;
  for (const { term, start, end } of tokens(text, true)) {
    if (!matched.has(term) || end <= done) continue;
    if (start <= done && parts.length) parts.at(-1).append(text.slice(done, end));
    else parts.push(text.slice(done, start), element("mark", {}, text.slice(start, end)));
    done = end;
  }
  return [...parts, text.slice(done)];
}

// The stretch of a passage that holds most of the matched terms, cut between words.
function snippet({ text, matched }) {
  const places = tokens(text, true).filter(({ term }) => matched.has(term));
  const near = ({ start }) => new Set(places.filter((one) => one.start >= start && one.end < start + SNIPPET / 2).map(({ term }) => term)).size;
  const best = places.reduce((a, b) => (near(b) > near(a) ? b : a), places[0])?.start ?? 0;
  const breaks = [...text.matchAll(/[ ，。；？]/g)].map(({ index }) => index + 1);
  const from = best < SNIPPET / 3 || text.length <= SNIPPET ? 0 : breaks.findLast((at) => at <= best - SNIPPET / 4) ?? 0;
  const to = breaks.find((at) => at >= from + SNIPPET);
  return (from ? "… " : "") + (!to ? text.slice(from) : `${text.slice(from, to)} …`);
}

function result(one) {
  const link = element("a", { href: `${one.page}#${one.anchor}` }, ...marked(one.heading, one.matched));
  const chapter = one.heading === one.chapter ? [] : [element("small", {}, one.chapter)];
  return element("li", {}, ...chapter, link, element("p", {}, ...marked(snippet(one), one.matched)));
}

function showResults() {
  const typed = (new URLSearchParams(location.search).get("q") ?? "").trim();
  const box = document.querySelector(".eb-search input");
  const [status, list] = document.querySelector(".eb-search #search-results").children;
  box.value = typed;
  const { results, partial } = search(typed.slice(0, 200).normalize("NFKC").replace(/(?<=\d)。(?=\d)/g, "."));
  list.append(...results.slice(0, MOST).map(result));
  if (!results.length) {
    status.textContent = typed ? `${tr("Nothing was found for “{typed}”.", { typed })} ${HINT}` : HINT;
    return box.focus();
  }
  const found = { typed, count: results.length };
  const count = partial ? tr("Passages that match part of “{typed}”: {count}.", found) : tr("Passages that match “{typed}”: {count}.", found);
  status.textContent = results.length > MOST ? `${count} ${tr("Here are the best {most}.", { most: MOST })}` : count;
}

showResults();
