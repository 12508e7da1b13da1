"""Students' work on the labs, as the pages of two earlier releases stored and downloaded it.

labs-saved.json.gz was recorded in Chromium at commits f3d0dd3 and 4396f1b, and must never be made
again. Each record has its `release`, `lab` and `name`, the `steps` that the page showed as ticked,
its `storage` for a book at the address /, and its `download`.
"""

import gzip
import json
from pathlib import Path

SAVED = json.loads(gzip.decompress(Path(__file__).with_name("labs-saved.json.gz").read_bytes()))


def saved(release, name, lab="adaboost"):
    [one] = [w for w in SAVED if (w["release"], w["name"], w["lab"]) == (release, name, lab)]
    return one
