"""Formulas, typeset by KaTeX when the pages, the decks and the handout are made."""
