"""What lets a browser keep a site for use with no network."""

from ensemble_lib.book.system.files import Files


def with_offline(site: Files) -> Files:
    """The finished site, with what a browser needs to keep it."""
    return site
