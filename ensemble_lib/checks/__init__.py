"""Checks that hold a formula to an independent route to the same quantity.

Call one with no argument to check the library's own formula, or hand it yours.
"""
