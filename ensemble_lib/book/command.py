"""ensemble-book read | build | lab"""

import argparse
import sys
from pathlib import Path

from ensemble_lib.book import BookError
from ensemble_lib.book.lab import open_lab
from ensemble_lib.book.serve import serve
from ensemble_lib.book.site import build_book, export


def main() -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(prog="ensemble-book", description="The ensemble book.")
    commands = parser.add_subparsers(dest="command", required=True)
    read = commands.add_parser("read", help="build what is stale, serve the book and open it")
    build = commands.add_parser("build", help="write the web book to a folder")
    lab = commands.add_parser("lab", help="open the chapters in JupyterLab")
    build.add_argument("dir", nargs="?", type=Path, help="default: _build/html")
    lab.add_argument("dir", nargs="?", type=Path, help="copy the notebooks here, keeping any there")
    for one, port in [(read, 8000), (lab, 8888)]:
        one.add_argument("--port", type=int, default=port, help="another is used if it is taken")
        one.add_argument("--no-browser", action="store_true", help="only print the address")
    args = parser.parse_args()

    try:
        if args.command == "read":
            serve(build_book(), args.port, open_browser=not args.no_browser)
        elif args.command == "build":
            print(
                f"The book is in {export(args.dir)}. Open index.html there, or publish the folder."
            )
        else:
            open_lab(args.dir, args.port, open_browser=not args.no_browser)
    except (BookError, OSError) as error:
        sys.exit(f"ensemble-book: {error}")
    except KeyboardInterrupt:
        print()
