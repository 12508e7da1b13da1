"""What runs a page's cells in the reader's browser: Python itself, and the scripts in `page/`."""
