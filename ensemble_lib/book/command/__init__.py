"""Start `ensemble-book`, and end it with one line if it fails or is interrupted."""

import io
import signal
import sys
from typing import NoReturn

from ensemble_lib.base.errors import InputError
from ensemble_lib.base.words import speaking
from ensemble_lib.book import BookError


def main() -> None:
    """Run the command."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a build's kernels end with it
    if isinstance(sys.stdout, io.TextIOWrapper):  # a log's encoding may lack a file name's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        from ensemble_lib.book.command.commands import parser  # slow enough to be interrupted

        args = parser().parse_args()
        with speaking(getattr(args, "language", None) or "en"):
            args.run(args)
    except (BookError, InputError, OSError) as error:
        _stop(str(error), 1)
    except KeyboardInterrupt:
        _stop("The command was interrupted.", 130)


def _stop(reason: str, status: int) -> NoReturn:
    sys.unraisablehook = lambda _: None  # a half-written workbook complains as it is discarded
    print(f"ensemble-book: {reason}", file=sys.stderr)
    sys.exit(status)
