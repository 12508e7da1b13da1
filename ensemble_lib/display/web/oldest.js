// Whether the browser can run the book. oldest.py also puts the value into pages, so it is ES5.
// The unit `lh` came in Chromium 109 and Safari 16.4, and `:has()` in Firefox 121.
export const isNewEnough = Boolean(window.DecompressionStream && CSS.supports("(height: 1lh) and selector(:has(a))"));
