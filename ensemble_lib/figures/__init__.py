"""The book's figures: one module a chapter, each a set of pure functions from controls to a scene.

`kit` holds what they are made of. Nothing here needs more than numpy, so all of it also runs in
the reader's browser.
"""
