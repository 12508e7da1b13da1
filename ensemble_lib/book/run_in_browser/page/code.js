// Reading a cell's Python just far enough to tell its strings and comments from the rest.

const STRING = /(?:\b[bfru]{1,2})?(?:"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*')/;
const TOKEN = new RegExp(`#.*|${STRING.source}|\\w*\\(|\\w+|\\n|\\S`, "gi"); // a call's name comes with its bracket
const ONLY_SHOWS = /^(print|trc?|\w*Error)\($/;

const tokensOf = (code) => (code.match(TOKEN) ?? []).filter((token) => !token.startsWith("#"));
const isString = (token) => /["']./s.test(token);

// The code without its comments, its layout or what its strings say. Both editions of a cell have one shape.
export const shapeOf = (code) => tokensOf(code).map((token) => isString(token) ? '""' : token).join("").replaceAll("\n", "");

// With one space between its tokens, but none round a dot.
export const withoutComments = (code) => tokensOf(code).join(" ").replace(/ ?\. /g, ".");

// The strings with words in them that a result may depend on: all but docstrings and messages.
export function wordsIn(code) {
  const [tokens, open] = [["\n", ...tokensOf(code), "\n"], []];
  return tokens.filter((token, i) => {
    if (/[([{]$/.test(token)) open.push(token);
    else if (/^[)\]}]$/.test(token)) open.pop();
    if (!isString(token)) return false;
    const contents = token.replace(/^\w*["']+|["']+$/g, "");
    if (/^r?f/i.test(token) && /\{[^}]*["']/.test(contents)) return true; // as in f"{counts['ripe']}"
    const isBetween = (sign) => sign.test(tokens[i - 1]) && sign.test(tokens[i + 1]);
    const onlyShown = open.length ? ONLY_SHOWS.test(open.at(-1)) && isBetween(/[(),\n]$/) : isBetween(/^\n$/);
    return !onlyShown && /\p{L}/u.test(contents);
  });
}
