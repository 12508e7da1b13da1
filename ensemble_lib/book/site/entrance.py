"""The pages by which a reader enters a site: its root, and the page for a wrong address."""

from ensemble_lib.book.system.files import Files


def with_entrance(site: Files) -> Files:
    """The site with those pages."""
    return site
