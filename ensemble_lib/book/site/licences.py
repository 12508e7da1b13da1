"""The licence of everything that a site holds."""

from ensemble_lib.book.system.files import Files


def with_licences(site: Files) -> Files:
    """The site with them."""
    return site
