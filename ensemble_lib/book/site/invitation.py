"""Show the room the book's address as a QR code: in the terminal, and on a page for a projector."""

import sys
from html import escape

import segno

from ensemble_lib.base.words import LANGUAGES, language, tr
from ensemble_lib.book.system.networks import Network, networks

PAGE = "share"
#: A module is two spaces on white or black. Block characters are missing from some consoles' fonts,
#: and twice as wide in Chinese ones.
LIGHT, DARK, PLAIN = "\x1b[107m  ", "\x1b[40m  ", "\x1b[0m"
STYLE = """
    body { margin: 0; background: white; color: black; font: 1.1rem/1.5 system-ui, sans-serif }
    figure { margin: 0; height: 100vh; display: grid; place-content: center; text-align: center }
    svg { margin: auto; width: min(84vh, 100vw) }
    figcaption { font: bold min(8vh, 5.5vw)/1 Consolas, monospace }
    small { display: block; font: min(3vh, 4vw)/1.8 system-ui, sans-serif }
    a { color: inherit; text-decoration: none }
    p { max-width: 45rem; margin: 1em auto; padding: 0 1em }
"""


def announce(port: int) -> None:
    """Print the advice, the addresses, and last the likeliest one's code, which fills a console."""
    found = networks()
    print(*_advice(found), sep="\n", flush=True)
    for other in found[1:]:
        print(tr("On the network “{}”, the address is {}", other.adapter, _address(other, port)))
    if found:
        if sys.platform == "win32":  # its older console must be told to heed colours
            from colorama import just_fix_windows_console

            just_fix_windows_console()
        address = _address(found[0], port)
        for row in segno.make_qr(address).matrix_iter(border=2):
            print("".join(DARK if dark else LIGHT for dark in row) + PLAIN)
        print(tr("Students on the network “{}” open {}", found[0].adapter, address), flush=True)


def page(port: int) -> str:
    """A screen for each network that the machine is on at this moment, and then the advice."""
    found = networks()
    codes = "".join(_screen(one, port, more=one is not found[-1]) for one in found)
    return (
        f'<!doctype html><html lang="{LANGUAGES[language()]}"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">'
        f"<title>{tr('Scan to open the book')}</title><style>{STYLE}</style>{codes}"
        + "".join(f"<p>{escape(line)}</p>" for line in _advice(found))
    )


def _screen(network: Network, port: int, more: bool) -> str:
    address = _address(network, port)
    code = segno.make_qr(address).svg_inline(omitsize=True, title=address)
    below = (
        tr("The network is “{}”. If that is the wrong one, scroll down.", network.adapter)
        if more
        else tr("The network is “{}”. If the book does not open, scroll down.", network.adapter)
    )
    return (
        f'<figure>{code}<figcaption><a href="/">{address}</a>'
        f"<small>{escape(below)}</small></figcaption></figure>"
    )


def _address(network: Network, port: int) -> str:
    return f"http://{network.address}:{port}/"  # the root, which opens in each student's language


def _advice(found: list[Network]) -> list[str]:
    if not found:
        return [
            tr(
                "This computer is on no network, so no student can reach it. Join the room's "
                "network or start a hotspot, and then reload the page of the QR code."
            )
        ]
    doubt = tr(
        "Each network of this computer seems to belong to a VPN or a virtual machine, such as "
        "WSL. Students probably cannot reach it."
    )
    return [
        *[doubt] * found[0].virtual,
        tr("Everyone on this computer's networks can read the book until you stop the command."),
        tr("Try the code with your own phone first. It must be on the same network."),
        tr(
            "If the book does not open, allow Python through the firewall, on public networks "
            "too, and turn off any VPN."
        ),
        tr(
            "Campus Wi-Fi often keeps its devices apart. Then use a router or a hotspot of your "
            "own, or send the class the zip file."
        ),
    ]
