// Gives the shapes of the slide on show, each with its place, its look and the click that brings it.
// An expression for Playwright to evaluate.
() => {
  const slide = Reveal.getCurrentSlide();
  const fragments = [...slide.querySelectorAll(".fragment")];
  const hex = (color) => {
    const [red, green, blue, alpha] = color.match(/[\d.]+/g).map(Number);
    return alpha === 0 ? null : [red, green, blue].map((part) => part.toString(16).padStart(2, "0")).join("");
  };
  const boxOf = (element) => (({ x, y, width, height }) => ({ x, y, width, height }))(element.getBoundingClientRect());

  function runs(node, look = {}) {
    if (node.nodeType === Node.TEXT_NODE) return [{ ...look, text: node.data.replace(/\s+/g, " ") }];
    if (node.dataset.tex) return [{ ...look, tex: node.dataset.tex }];
    const own = { STRONG: { bold: true }, TH: { bold: true }, EM: { italic: true }, CODE: { code: true } }[node.tagName];
    return [...node.childNodes].flatMap((child) => runs(child, { ...look, ...own }));
  }

  function shape(element) {
    const style = getComputedStyle(element);
    const kind = element.matches("h1, h2") ? "title" : element.matches("div") ? element.classList[0] : element.localName;
    const parts = (selector, within = element) => [...within.querySelectorAll(selector)];
    return {
      kind,
      box: boxOf(element),
      click: fragments.indexOf(element.closest(".fragment")) + 1,
      size: parseFloat(style.fontSize),
      leading: parseFloat(style.lineHeight),
      color: hex(style.color),
      fill: hex(style.backgroundColor),
      inset: [style.paddingLeft, style.paddingTop].map(parseFloat),
      tex: element.dataset.tex,
      start: element.start,
      description: element.querySelector("[role=figure]")?.ariaLabel,
      paragraphs: element.matches("div, table") ? [] : (element.matches("ul, ol") ? parts("li") : [element]).map((one) => runs(one)),
      rows: kind !== "table" ? [] : parts("tr").map((row) => parts("th, td", row).map((cell) => ({ runs: runs(cell), box: boxOf(cell) }))),
    };
  }

  const shown = [...slide.querySelectorAll("h1, h2, p, ul, ol, table, .equation, .figure")]
    .filter((one) => one.offsetHeight && !one.parentElement.closest(".figure, .notes, li"));
  return {
    background: hex(getComputedStyle(slide).backgroundColor),
    shapes: shown.map(shape),
    notes: [...slide.querySelectorAll(".notes p")].map((one) => runs(one)),
  };
}
