// A short stand-in for some texts, which differs if they do. Saved work holds these: never change it.
export const markOf = (texts) => [...texts.join("\0")].reduce((sum, letter) => (Math.imul(sum, 31) + letter.codePointAt(0)) | 0, 7);
