"""The states of a figure in a built site."""

import base64
import gzip
import json


def pack_of(holder, site):
    """`holder` is the figure's element, as Beautiful Soup reads it."""
    packed = (
        holder["data-pack"] or (site / holder["data-from"].lstrip("./")).read_text().split('"')[1]
    )
    return json.loads(gzip.decompress(base64.b64decode(packed)))
