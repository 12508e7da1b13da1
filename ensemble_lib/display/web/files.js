// Downloads. A browser does not tell a page whether it has saved one.
import { html } from "./dom.js";

// Whether this browser is likely to refuse. book/site/hindrances.py finds that out.
export const mayNotDownload = () => "hindrance" in document.documentElement.dataset;

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 600000); // the browser may first ask whether to keep it
}
