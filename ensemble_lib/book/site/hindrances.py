"""Tell the reader of a page, before they start work, if their browser will not download it."""

from collections.abc import Collection
from typing import Any

from sphinx.application import Sphinx

from ensemble_lib.base.words import sentences, tr

#: It runs before the page is painted, so the notice moves nothing. No browser says whether it can
#: download: an app's own is known by its name, by Android's "wv", or on iOS by a lack of "Safari".
DETECT = (
    r"if (/MicroMessenger|\bQQ\/|DingTalk|Lark|Weibo|Alipay|ChaoXing|FBAN|; wv\)"
    r"|AppleWebKit(?!.*Safari)/.test(navigator.userAgent)) "
    'document.documentElement.dataset.hindrance = "app"; '
    'else if (location.protocol === "http:" && !isSecureContext) '
    'document.documentElement.dataset.hindrance = "http";'
)


def warn_of_downloads(app: Sphinx, context: dict[str, Any], kinds: Collection[str]) -> None:
    """Put the notice under the title. `kinds` holds the tags of the page's cells, or "practice"."""
    app.add_js_file(None, body=DETECT, priority=100)
    ways = {
        "homework-form": tr("To hand in, press “Copy my answers” and send the text."),
        "step": tr("To hand in, press “Copy my lab” at the end of the page, and send the text."),
        "practice": "",
    }
    if not (way := [words for kind, words in ways.items() if kind in kinds]):
        return
    causes = {
        "app": tr("Downloads may not work inside this app."),
        "http": tr("Your browser may block downloads, because this address is not https."),
    }
    moving = tr(
        "Your work stays in this browser. To keep a copy, or to go on in another browser, "
        "open “Move my work as text”, near the end of the page."
    )
    said = "".join(f'<b data-cause="{name}">{words}</b>' for name, words in causes.items())
    advice = sentences(way[0], moving)
    notice = f'<p class="eb-note eb-hindrance" role="note">{said} {advice}</p>'
    context["body"] = context["body"].replace("</h1>", f"</h1>{notice}", 1)
