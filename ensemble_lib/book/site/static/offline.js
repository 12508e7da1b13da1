// Keeps the book in this browser, for use with no network.
