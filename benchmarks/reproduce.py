"""Rerun the published experiments on every core, and fail if one misses its tolerance."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor

from ensemble_lib.datasets.published import PUBLISHED
from ensemble_lib.display.progress import progress
from ensemble_lib.display.reproduction import beside_published
from ensemble_lib.theory.reproduction import Rerun, error_of


def report(reruns: list[Rerun]) -> int:
    """Print the table and each miss, and return the exit status."""
    print(beside_published(reruns))
    misses = [one for one in reruns if not one.agrees]
    for one in misses:
        print(f"Miss: {one.problem}, {one.method}: gap {one.gap:+.2f}, allowed {one.tolerance:.2f}")
    print(f"{len(reruns) - len(misses)} of {len(reruns)} are within their tolerance.")
    return 1 if misses else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=100, help="default: 100")
    parser.add_argument("--problem", choices=PUBLISHED, action="append", help="default: all")
    options = parser.parse_args()
    if options.repeats < 2:
        parser.error("a standard error needs 2 repeats or more")
    pairs = [(name, method) for name in options.problem or PUBLISHED for method in PUBLISHED[name]]
    with ProcessPoolExecutor() as pool:
        jobs = {
            pair: [pool.submit(error_of, *pair, repeat) for repeat in range(options.repeats)]
            for pair in pairs
        }
        reruns = [Rerun(*pair, [job.result() for job in jobs[pair]]) for pair in progress(jobs)]
    return report(reruns)


if __name__ == "__main__":
    sys.exit(main())
