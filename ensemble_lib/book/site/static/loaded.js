// Modules that the browser links for itself may start only after the page has loaded.
export function whenLoaded(listener) {
  if (document.readyState === "complete") listener();
  else addEventListener("load", listener);
}
