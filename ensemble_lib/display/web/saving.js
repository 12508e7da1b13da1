// “Save image”. The scene is drawn again on a white sheet out of sight, so that the picture is the
// same on every screen and in both themes.
import { button, html, svg } from "./dom.js";
import { download, mayNotDownload } from "./files.js";
import { embeddedFonts } from "./fonts.js";
import { copyAsVector } from "./vector.js";
import { makeView } from "./view.js";
import { tr } from "./words.js";

const PNG_WIDTH = 2400;
const NOT_IN_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

// Pairs of a label and a value: the controls, and the data and the seed if the reader chose others.
const settingsOf = (pack, state) => [
  ...pack.controls.filter((control) => !control.hidden).map((control) => [control.label, control.texts[control.values.indexOf(state.values[control.name])]]),
  ...state.data === pack.data ? [] : [[tr("Data"), pack.pointSets?.[state.data].title ?? state.data]],
  ...state.seed === pack.seed ? [] : [[tr("Seed"), state.seed]],
];

async function drawSheet(pack, scene, settings, fontFamily) {
  const { parts, panels, draw } = makeView(pack,
    html("div", { class: "ef-settings" }, settings.map(([label, value]) => html("span", {}, html("span", {}, label), html("b", {}, value)))));
  const sheet = html("div", { class: "ensemble-figure ef-sheet mathjax_ignore tex2jax_ignore", "aria-hidden": "true" }, parts);
  sheet.style.fontFamily = `Arial, ${fontFamily}`; // nearly every machine has a font of Arial's widths
  document.body.append(sheet);
  try {
    draw(scene);
    // A table cannot scroll in a picture, so the sheet grows until each is whole.
    const scrolls = (table) => table.scrollWidth > table.clientWidth + 1;
    while ([...panels.querySelectorAll(".ef-table")].some(scrolls) && sheet.offsetWidth < PNG_WIDTH) {
      sheet.style.minWidth = `${sheet.offsetWidth + 40}px`;
    }
    await document.fonts.ready;
    draw(scene); // now that its width and its fonts are settled
    return copyAsVector(sheet);
  } finally {
    sheet.remove();
  }
}

function blobOf(picture) {
  const text = new XMLSerializer().serializeToString(picture).replace(NOT_IN_XML, "\ufffd");
  return new Blob(['<?xml version="1.0" encoding="UTF-8"?>\n', text], { type: "image/svg+xml" });
}

async function svgFile(picture) {
  const fonts = await embeddedFonts(picture.getAttribute("font-family"), picture.textContent);
  if (fonts) picture.prepend(svg("style", {}, fonts));
  return blobOf(picture);
}

// Writes one of the picture's texts on the canvas, where the picture has it.
function writeText(pen, text, fontFamily) {
  const given = (name) => text.getAttribute(name);
  const around = (part) => (part ? [...around(part.parentElement), part] : []);
  const opacity = around(text).reduce((product, part) => product * (part.getAttribute("opacity") ?? 1), 1);
  const paint = given("fill") === "none" ? "stroke" : "fill"; // a halo is a text of its own
  pen.save();
  for (const { matrix: { a, b, c, d, e, f } } of around(text).flatMap((part) => [...part.transform.baseVal])) pen.transform(a, b, c, d, e, f);
  Object.assign(pen, {
    font: `${given("font-style") ?? ""} ${given("font-weight") ?? ""} ${given("font-size")}px ${given("font-family") ?? fontFamily}`,
    textAlign: { middle: "center", end: "right" }[given("text-anchor")] ?? "left",
    globalAlpha: opacity * (given(`${paint}-opacity`) ?? 1),
    [`${paint}Style`]: given(paint),
    lineWidth: Number(given("stroke-width")),
    lineJoin: "round",
  });
  pen[`${paint}Text`](text.textContent, Number(given("x")), Number(given("y")));
  pen.restore();
}

// An image does not tell when its own fonts have loaded, and leaves their letters blank until then.
// So it gives the shapes alone, and the texts are written with the fonts that the page has.
async function pngFile(picture) {
  const shapes = picture.cloneNode(true);
  shapes.querySelectorAll("text").forEach((text) => text.remove());
  const [across, down] = ["width", "height"].map((name) => picture.getAttribute(name));
  const height = Math.round((PNG_WIDTH * down) / across);
  const [image, canvas] = [html("img", { src: URL.createObjectURL(blobOf(shapes)) }), html("canvas", { width: PNG_WIDTH, height })];
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const pen = canvas.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, PNG_WIDTH, height);
  pen.drawImage(image, 0, 0, PNG_WIDTH, height);
  pen.scale(PNG_WIDTH / across, height / down);
  for (const text of picture.querySelectorAll("text")) writeText(pen, text, picture.getAttribute("font-family"));
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// A phone saves a picture that is pressed and held, unless its address is a blob's.
function offerToHold(file, alt) {
  const reader = new FileReader();
  reader.onload = () => {
    const dialog = html("dialog", { class: "eb-picture", onclose: () => dialog.remove() },
      html("p", {}, tr("If no file arrives, press and hold this picture, or right-click it, to save it.")),
      html("img", { src: reader.result, alt }),
      html("div", { class: "eb-row" }, button(tr("Close"), () => dialog.close())));
    document.querySelector("article").appendChild(dialog).showModal();
  };
  reader.readAsDataURL(file);
}

// The figure has its pack and root, and scene(), state() and say(text). Gives the button with its menu.
export function makeSaving(figure, signal) {
  const { pack, root } = figure;

  async function save(ending, makeFile) {
    setOpen(false);
    opener.focus({ preventScroll: true });
    try {
      const picture = await drawSheet(pack, figure.scene(), settingsOf(pack, figure.state()), getComputedStyle(root).fontFamily);
      picture.prepend(svg("desc", {}, pack.description));
      const file = await makeFile(picture);
      download(file, `${pack.name}.${ending}`);
      if (mayNotDownload()) offerToHold(ending === "png" ? file : await pngFile(picture), pack.description);
    } catch (error) {
      figure.say(tr("The image could not be saved. The browser reports: “{reason}”", { reason: error.message }));
    }
  }

  const formats = [button("PNG", () => save("png", pngFile)), button("SVG", () => save("svg", svgFile))];
  const menu = html("span", { class: "ef-formats", hidden: "" }, formats);
  const opener = button(tr("Save image"), () => setOpen(menu.hidden), { "aria-expanded": "false" });
  const element = html("span", { class: "ef-saving" }, opener, menu);
  function setOpen(open) {
    menu.hidden = !open;
    opener.setAttribute("aria-expanded", open);
  }
  for (const type of ["focusin", "pointerdown"]) {
    document.addEventListener(type, (event) => event.composedPath().includes(element) || setOpen(false), { signal });
  }
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || menu.hidden) return;
    event.stopPropagation();
    setOpen(false);
    opener.focus();
  });

  // Plots that lag behind the controls, or are not the ones asked for, cannot be saved.
  new MutationObserver(() => {
    for (const format of formats) format.disabled = root.matches('.ef-stale, .ef-blocked, [aria-busy="true"]');
  }).observe(root, { attributeFilter: ["class", "aria-busy"] });
  return element;
}
