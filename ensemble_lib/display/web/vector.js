// Copying laid-out HTML and its plots into one SVG with no style sheet. It keeps to the plain part
// of SVG that office programs read: every colour, baseline and stroke width is written out.
import { svg } from "./dom.js";

const SHAPE_ATTRIBUTES = ["d", "x", "y", "width", "height", "rx", "transform"];
const MIDDLE_TO_BASELINE = 0.35; // in ems
const hundredths = (number) => Number(number.toFixed(2));

// Browsers give a computed colour as rgb(0, 128, 255) or, if it was mixed, as color(srgb 0 0.5 1 / 0.3).
function plainPaint(name, color, opacity = 1) {
  const [red, green, blue, alpha = 1] = color.match(/[\d.]+(e-\d+)?/g)?.map(Number) ?? [0, 0, 0, 0];
  if (!alpha) return { [name]: "none" };
  const hex = [red, green, blue].map((part) => Math.round(color.startsWith("color") ? 255 * part : part).toString(16).padStart(2, "0"));
  return { [name]: `#${hex.join("")}`, [`${name}-opacity`]: alpha * opacity < 1 && hundredths(alpha * opacity) };
}

const paintOf = (style, name) =>
  plainPaint(name, /currentcolor/i.test(style[name]) ? style.color : style[name], style[`${name}Opacity`]);

function strokeOf(style, scale = 1) {
  return style.stroke === "none" ? {} : {
    ...paintOf(style, "stroke"),
    "stroke-width": (parseFloat(style.strokeWidth) / scale).toPrecision(3),
    "stroke-dasharray": style.strokeDasharray !== "none" && style.strokeDasharray.replaceAll("px", ""),
    "stroke-linecap": style.strokeLinecap !== "butt" && style.strokeLinecap,
    "stroke-linejoin": style.strokeLinejoin !== "miter" && style.strokeLinejoin,
  };
}

const lineOfText = (text, style, attributes) => text.trim() && svg("text", {
  "font-size": hundredths(parseFloat(style.fontSize)),
  "font-weight": style.fontWeight > 500 && "bold",
  "font-style": style.fontStyle === "italic" && "italic",
  ...attributes,
}, text.replace(/[ \t\r\n]+/g, " ").trim());

// Each line becomes a text of its own, and its halo becomes a second text behind it.
function copyPlotText(element, style) {
  const drop = style.dominantBaseline === "central" ? MIDDLE_TO_BASELINE * parseFloat(style.fontSize) : 0;
  const lines = (paint) => [...element.children.length ? element.children : [element]].map((line) => lineOfText(line.textContent, style, {
    x: hundredths(Number(line.getAttribute("x"))),
    y: hundredths(Number(line.getAttribute("y")) + drop),
    transform: element.getAttribute("transform") ?? false,
    "text-anchor": style.textAnchor,
    opacity: style.opacity,
    ...paint,
  }));
  return [style.stroke !== "none" && lines({ fill: "none", ...strokeOf(style), "aria-hidden": "true" }), lines(paintOf(style, "fill"))];
}

// `define(element)` puts a clip or a filter among the picture's definitions, and gives its address.
function copyPlotPart(element, define) {
  const style = getComputedStyle(element);
  const { opacity } = style; // written even if it is 1, or LibreOffice applies a group's opacity twice
  const parts = () => [...element.children].map((child) => copyPlotPart(child, define));
  const shape = Object.fromEntries(SHAPE_ATTRIBUTES.map((name) => [name, element.getAttribute(name) ?? false]));
  switch (element.tagName) {
    case "text": return copyPlotText(element, style);
    case "svg": return svg("g", { "clip-path": define(svg("clipPath", {}, svg("rect", shape))) }, parts());
    case "filter": return null; // the group that follows it takes a copy
    case "g": return svg("g", { opacity, filter: element.hasAttribute("filter") && define(element.previousSibling.cloneNode(true)) }, parts());
  }
  const scale = style.vectorEffect === "non-scaling-stroke" ? Number(shape.transform.match(/scale\((.*?)\)/)[1]) : 1;
  const edges = style.shapeRendering.toLowerCase() === "crispedges" && "crispEdges";
  return scale > 0 && svg(element.tagName, { ...shape, ...paintOf(style, "fill"), ...strokeOf(style, scale), opacity, "shape-rendering": edges });
}

// The lines into which the browser has broken a text, whatever its language.
function laidOutLines(node) {
  const [range, lines] = [new Range(), []];
  for (const { 0: letter, index } of node.data.matchAll(/./gsu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const box = [...range.getClientRects()].findLast((one) => one.width);
    const middle = box && (box.top + box.bottom) / 2;
    if (box && !(middle < lines.at(-1)?.bottom)) lines.push({ text: "", left: Infinity, right: -Infinity, bottom: box.bottom, middle });
    const line = lines.at(-1);
    if (line) line.text += letter;
    if (box && letter.trim()) Object.assign(line, { left: Math.min(line.left, box.left), right: Math.max(line.right, box.right) });
  }
  return lines;
}

// The SVG of an element. Of its HTML, this keeps the text, the backgrounds and the bottom borders.
export function copyAsVector(sheet) {
  const whole = sheet.getBoundingClientRect();
  const [across, down] = [(x) => hundredths(x - whole.left), (y) => hundredths(y - whole.top)];
  const definitions = svg("defs");
  function define(element) {
    definitions.append(element);
    element.id = `part-${definitions.children.length}`;
    return `url(#${element.id})`;
  }

  function copyText(node) {
    const style = getComputedStyle(node.parentElement);
    const centred = style.textAlign === "center"; // and it stays so in a program with another font
    return laidOutLines(node).map(({ text, left, right, middle }) => lineOfText(text, style, {
      x: across(centred ? (left + right) / 2 : left),
      y: down(middle + MIDDLE_TO_BASELINE * parseFloat(style.fontSize)),
      "text-anchor": centred && "middle",
      "font-family": Boolean(node.parentElement.closest(".ef-math")) && style.fontFamily,
      ...plainPaint("fill", style.color),
    }));
  }

  function copyPlot(plot) {
    const { a: scale, e: x, f: y } = plot.getScreenCTM();
    const transform = `translate(${across(x)} ${down(y)}) scale(${scale.toFixed(4)})`;
    return svg("g", { transform }, [...plot.children].map((part) => copyPlotPart(part, define)));
  }

  function copy(node) {
    if (node instanceof Text) return copyText(node);
    if (node instanceof SVGElement) return copyPlot(node);
    const [style, { left, top, bottom, width, height }] = [getComputedStyle(node), node.getBoundingClientRect()];
    const box = { x: across(left), y: down(top), width: hundredths(width), height: hundredths(height) };
    const background = plainPaint("fill", style.backgroundColor);
    return [
      background.fill !== "none" && svg("rect", { ...box, rx: parseFloat(style.borderTopLeftRadius), ...background }),
      parseFloat(style.borderBottomWidth) > 0 && svg("path", { d: `M${box.x} ${down(bottom)}h${box.width}`, ...plainPaint("stroke", style.borderBottomColor) }),
      [...node.childNodes].map(copy),
    ];
  }

  const [width, height] = [Math.floor(whole.width), Math.floor(whole.height)];
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  return svg("svg", { ...size, "font-family": getComputedStyle(sheet).fontFamily }, definitions, copy(sheet));
}
