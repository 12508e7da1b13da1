// A short stand-in for some texts, which differs if they do. Saved work holds these: never change it.
export function markOf(texts) {
  const text = texts.join("\0");
  let sum = 7;
  for (let at = 0, code; at < text.length; at += code > 0xffff ? 2 : 1) sum = (Math.imul(sum, 31) + (code = text.codePointAt(at))) | 0;
  return sum;
}
