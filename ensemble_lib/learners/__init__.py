"""The single learners that ensembles are made of."""
