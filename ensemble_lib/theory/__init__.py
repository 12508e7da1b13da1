"""Quantities that explain why ensembles work: each a few lines of numpy."""
