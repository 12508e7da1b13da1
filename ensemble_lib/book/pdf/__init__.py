"""The book and the handout on paper, printed from the built pages."""
