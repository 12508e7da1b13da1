"""Read what a chapter's source holds: cells, equations, terms, questions and solutions."""
