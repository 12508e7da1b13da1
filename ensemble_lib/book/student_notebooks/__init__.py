"""Students' own copies of the notebooks, and JupyterLab to open them in."""
