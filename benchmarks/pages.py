"""Open each chapter cold, in both languages: on a slow network, and on a slow phone.

Give parts of pages' names to open only those.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from driving import open_sections, served
from playwright.sync_api import Browser, Page

from ensemble_lib.base.html import Table
from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book.site.serve import Handler
from ensemble_lib.book.system.chromium import chromium
from ensemble_lib.book.translation.fonts import whole_font

SITE = shipped_root() / "_build" / "html"
SLOW_NETWORK = {"latency": 300, "downloadThroughput": 125_000, "uploadThroughput": 125_000}
# A time is that of the frame after the thing is there. All shifts count, however far apart.
WATCH = """window.seen = {shift: 0};
new PerformanceObserver((shifts) => shifts.getEntries().forEach(({value}) => seen.shift += value))
    .observe({type: "layout-shift", buffered: true});
const drawn = (holder) => holder?.querySelector('[data-figure][aria-busy="false"]');
const all = (selector) => [...document.querySelectorAll(selector)];
const goals = {
    first: () => drawn(document.querySelector("[data-pack]")),
    ready: () => all("[data-pack]").every(drawn)
        && all("[data-cell]").every((cell) => cell.querySelector("textarea")),
};
const watcher = new MutationObserver(() => {
    for (const [name, goal] of Object.entries(goals)) {
        if (!goal()) continue;
        delete goals[name];
        requestAnimationFrame(() => setTimeout(() => (seen[name] = performance.now() / 1000)));
    }
    if (!goals.ready) watcher.disconnect();
});
addEventListener("DOMContentLoaded", () =>
    watcher.observe(document.body, {subtree: true, childList: true}));"""
NO_CHINESE = """<selectfont><rejectfont><pattern><patelt name="lang"><string>zh-cn</string>
</patelt></pattern></rejectfont></selectfont>"""
sent: list[int] = []


def count_bytes(handler: Handler, source: Any, output: Any) -> None:
    sent.append(output.write(source.read()))


@contextmanager
def with_fonts(settings: str) -> Iterator[Browser]:
    """Chromium, which on Linux finds the machine's fonts through these settings."""
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "fonts.conf")
        file.write_text(
            f"<fontconfig><include>/etc/fonts/fonts.conf</include>{settings}</fontconfig>"
        )
        os.environ["FONTCONFIG_FILE"] = str(file)
        with chromium() as browser:
            yield browser


@contextmanager
def opened(browser: Browser, address: str, command: str, values: dict[str, Any]) -> Iterator[Page]:
    """The page on a phone that has never been here, slowed by this command, once it is ready."""
    phone = {"viewport": {"width": 400, "height": 750}, "is_mobile": True, "has_touch": True}
    with browser.new_context(**phone) as context:
        (page := context.new_page()).add_init_script(WATCH)
        tools = context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send(command, values)
        page.goto(address, wait_until="commit")
        page.wait_for_function("window.seen?.ready", polling=250, timeout=120_000)
        yield page


def on_a_slow_network(browser: Browser, address: str) -> list[float]:
    """Seconds until the first figure works, layout shift, and kB to read all that is folded too."""
    sent.clear()
    slow = SLOW_NETWORK | {"offline": False}
    with opened(browser, address, "Network.emulateNetworkConditions", slow) as page:
        seen = page.evaluate("seen")
        open_sections(page)
        page.wait_for_timeout(1500)
        return [seen["first"], seen["shift"], round(sum(sent) / 1000)]


def on_a_slow_phone(browser: Browser, address: str) -> list[float]:
    """Seconds until the first figure works and until every figure and editor does; layout shift."""
    with opened(browser, address, "Emulation.setCPUThrottlingRate", {"rate": 4}) as page:
        page.wait_for_timeout(300)
        return page.evaluate("[seen.first, seen.ready, seen.shift]")


if __name__ == "__main__":
    Handler.copyfile = count_bytes
    found = [file.relative_to(SITE).as_posix() for file in SITE.rglob("chapters/[0-9]*.html")]
    names = [name for name in sorted(found) if any(part in name for part in sys.argv[1:] or [""])]
    with served(SITE) as root:
        with with_fonts(f"<dir>{whole_font(400).parent}</dir>") as browser:
            ways = (on_a_slow_network, on_a_slow_phone)
            rows = [[n, *(x for way in ways for x in way(browser, f"{root}/{n}"))] for n in names]
        with with_fonts(NO_CHINESE) as browser:
            for row in rows:
                row += on_a_slow_network(browser, f"{root}/{row[0]}")
    network = ["first figure, s", "shift", "kB"]
    phone = ["CPU ÷ 4: first figure, s", "all ready, s", "shift"]
    header = [
        "",
        f"1 Mbit/s: {network[0]}",
        *network[1:],
        *phone,
        "no Chinese font: s",
        *network[1:],
    ]
    print(Table(header, [["at most", 4, 0.1, 500, 2, 2, 0.1, 4, 0.1, 500], *rows], digits=2))
