/* global UPDATED */
// This stands before worker.js. A page from before release.js would take any Python that the site
// has, so it gets one sentence in answer to every request.
addEventListener("message", (event) => {
  if ("release" in event.data) return;
  event.stopImmediatePropagation();
  onmessage = ({ data: { id } }) => postMessage({ id, error: UPDATED[event.data.language] });
  postMessage({ ready: true });
}, { once: true });
