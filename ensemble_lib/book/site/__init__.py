"""The web book: build it with Sphinx, publish it and serve it."""
