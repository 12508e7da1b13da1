// Imports modules from their text, and gives the last one's exports. An expression, for modules.py.
// A module is a list of pieces, in which a number stands for the address of an earlier module.
(checksum, modules) => {
  async function link() {
    const addressOf = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
    const addresses = [];
    for (const pieces of modules) {
      addresses.push(addressOf(pieces.map((piece) => (typeof piece === "number" ? addresses[piece] : piece)).join("")));
    }
    // All are named at once, or the browser would come upon them one level at a time.
    const all = `export * as entry from "${addresses.at(-1)}";${addresses.map((one) => `import "${one}";`).join("")}`;
    return (await import(addressOf(all))).entry;
  }
  // Each figure of a notebook brings the same modules, and only the first links them.
  return ((window.ensembleLinked ??= {})[checksum] ??= link());
}
