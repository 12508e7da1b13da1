"""The ensemble algorithms, one to a file."""
