// Imports modules from their text, and gives the last one's exports. An expression, for modules.py.
// A module is a list of pieces, in which a number stands for the address of an earlier module.
(modules) => {
  const addresses = [];
  for (const pieces of modules) {
    const text = pieces.map((piece) => (typeof piece === "number" ? addresses[piece] : piece));
    addresses.push(URL.createObjectURL(new Blob(text, { type: "text/javascript" })));
  }
  return import(addresses.at(-1)).finally(() => addresses.forEach((one) => URL.revokeObjectURL(one)));
}
