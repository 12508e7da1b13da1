// Unpacks the renderer that a saved figure brings, and draws the figure. An expression, for page.py.
(packed, isNewEnough, tooOld) => async (holder) => {
  if (!isNewEnough) return holder.append(Object.assign(document.createElement("b"), { textContent: tooOld }));
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const script = await new Response(unpacked).text();
  const renderer = await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  return renderer.default.mountSaved(holder);
}
