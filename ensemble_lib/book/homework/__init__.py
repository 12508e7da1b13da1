"""Set a class's homework and mark it. The exercises themselves are `checks.homework`."""
