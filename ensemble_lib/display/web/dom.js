// Making elements. Strings always become text nodes, so a user's text is never read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (text, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, text);

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// Leaves equal text alone, so that a screen reader announces only what has changed.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Gives an element these children. Those that it has already stay, so the browser need not draw them again.
export function renew(element, children) {
  if (element.children.length !== children.length) return element.replaceChildren(...children);
  children.forEach((child, i) => child === element.children[i] || child.isEqualNode(element.children[i]) || element.children[i].replaceWith(child));
}

// Opens the folds that the element is in, or is.
export function reveal(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
    fold.dispatchEvent(new Event("ensemble-reveal"));
  }
}

export const shutFoldOf = (element) => element.closest("details:not([open])");

// Calls the listener once no fold hides the element, before that is painted. The event `toggle` may come later.
export function whenUnfolded(element, listener) {
  const fold = shutFoldOf(element);
  if (!fold) return listener();
  const watcher = new MutationObserver(look);
  function look() {
    watcher.disconnect();
    fold.removeEventListener("ensemble-reveal", look);
    whenUnfolded(element, listener);
  }
  watcher.observe(fold, { attributeFilter: ["open"] });
  fold.addEventListener("ensemble-reveal", look);
}

// What the script puts in `document.currentScript.data`. A page that is opened as a file can read no other kind of file.
export const loadScript = (src) => new Promise((resolve, reject) => {
  const script = html("script", { src, onload: () => resolve(script.data), onerror: reject });
  document.head.append(script);
});
