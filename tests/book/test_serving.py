"""`read` sends the book and nothing else, and `--share` shows the room where it is."""

import gzip
import http.client
import io
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import zxingcpp
from PIL import Image

from ensemble_lib.base.words import speaking
from ensemble_lib.book.site import invitation, serve
from ensemble_lib.book.site.publish import RECORD, publish
from ensemble_lib.book.system.networks import networks

TYPES = {
    "a.js": "text/javascript",
    "a.mjs": "text/javascript",
    "a.css": "text/css",
    "a.json": "application/json",
    "a.wasm": "application/wasm",
    "a.woff": "font/woff",
    "a.woff2": "font/woff2",
    "a.svg": "image/svg+xml",
    "a.pdf": "application/pdf",
    "a.bin": "application/octet-stream",
    "LICENSE": "text/plain; charset=utf-8",
}
SITE = dict.fromkeys(TYPES, b"melon " * 500) | {".nojekyll": b"", "parts/瓜 1.html": b"part"}
SITE |= {"index.html": b"root", "zh/index.html": b"Chinese", "404.html": b"lost"}
WIFI = ("WLAN", "10.20.30.40", "255.255.0.0", "A4-C3-F0-11-22-33")
CABLE = ("以太网", "202.112.0.9", "255.255.255.0", "8C-16-45-11-22-33")
HOTSPOT = ("本地连接* 10", "192.168.137.1", "255.255.255.0", "A6-C3-F0-11-22-33")
VIRTUAL = [
    ("vEthernet (WSL)", "172.22.0.1", "255.255.240.0", "00-15-5D-11-22-33"),
    ("以太网 2", "192.168.56.1", "255.255.255.0", "0A-00-27-00-00-05"),
    ("VMware Network Adapter VMnet8", "192.168.80.1", "255.255.255.0", "00-50-56-C0-00-08"),
    ("以太网 3", "10.8.0.6", "255.255.255.0", "00-FF-12-11-22-33"),
    ("campus", "10.9.0.6", "255.255.255.255", ""),
    ("proxy", "198.18.0.1", "255.255.0.0", ""),
    ("docker0", "172.17.0.1", "255.255.0.0", "02:42:ac:11:22:33"),
]
USELESS = [
    ("lo", "127.0.0.1", "255.0.0.0", ""),
    ("Ethernet", "169.254.3.4", "255.255.0.0", ""),
    ("unplugged", "192.168.1.5", "255.255.255.0", ""),
]


@pytest.fixture
def shared(tmp_path):
    publish(SITE, tmp_path / "site")
    with serve.make_server(tmp_path / "site", 0, True, serve.BookHandler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def adapters(monkeypatch):
    def have(*rows):
        addresses = {
            name: [
                SimpleNamespace(family=psutil.AF_LINK, address=hardware, netmask=None),
                SimpleNamespace(family=socket.AF_INET6, address="fe80::1", netmask=None),
                SimpleNamespace(family=socket.AF_INET, address=address, netmask=mask),
            ]
            for name, address, mask, hardware in rows
        }
        states = {name: SimpleNamespace(isup=name != "unplugged") for name in addresses}
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: states)

    return have


def get(server, path, method="GET", **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", server.server_port)) as connection:
        connection.request(method, path, headers={k.replace("_", "-"): headers[k] for k in headers})
        answer = connection.getresponse()
        return answer.status, answer.read(), answer.headers


def test_only_share_listens_beyond_this_machine(tmp_path, shared):
    with serve.make_server(tmp_path, 0) as usual:
        assert (usual.server_address[0], shared.server_address[0]) == ("127.0.0.1", "0.0.0.0")


def test_each_file_has_its_type(shared):
    assert {name: get(shared, f"/{name}?v=1")[2]["Content-Type"] for name in TYPES} == TYPES


def test_pages_are_found_by_their_folders_and_by_encoded_names(shared):
    assert [get(shared, path)[1] for path in ("/", "/zh/")] == [b"root", b"Chinese"]
    assert get(shared, "/zh?q=1")[2]["Location"] == "./zh/?q=1"
    assert get(shared, "/parts/%E7%93%9C%201.html")[1] == b"part"
    assert get(shared, "/", "HEAD")[:2] == (200, b"")


def test_all_that_is_not_the_book_gets_its_page_for_a_wrong_address(shared, tmp_path):
    for name in ("key.xlsx", "site/key.xlsx", "site/zh/marks.html", "site/.env"):
        (tmp_path / name).write_text("private")
    (tmp_path / "site" / "a.pdf").unlink()
    (tmp_path / "site" / "a.pdf").symlink_to(tmp_path / "key.xlsx")
    wrong = ["key.xlsx", "zh/marks.html", ".env", ".nojekyll", RECORD, "parts", "parts/", "a.pdf"]
    wrong += ["../key.xlsx", "%2e%2e/key.xlsx", "..%5Ckey.xlsx", f"{tmp_path}/key.xlsx", "a%00.js"]
    assert {get(shared, f"/{path}")[:2] for path in wrong} == {(404, b"lost")}


def test_text_is_compressed_for_a_browser_that_asks(shared):
    _, body, headers = get(shared, "/a.js", Accept_Encoding="gzip, deflate")
    assert headers["Content-Encoding"] == "gzip" and gzip.decompress(body) == SITE["a.js"]
    assert get(shared, "/a.js")[1] == get(shared, "/a.bin", Accept_Encoding="gzip")[1]


def test_a_file_is_sent_again_only_after_a_rebuild(shared, tmp_path):
    tag = get(shared, "/")[2]["ETag"]
    assert get(shared, "/", If_None_Match=tag)[:2] == (304, b"")
    publish({"index.html": b"ROOT", "new.html": b"new"}, tmp_path / "site")
    assert get(shared, "/", If_None_Match=tag)[:2] == (200, b"ROOT")
    assert [get(shared, path)[0] for path in ("/new.html", "/a.js")] == [200, 404]


def test_a_class_is_served_while_all_its_connections_stay_open(shared):
    together = threading.Barrier(120)

    def student(_):
        with closing(
            http.client.HTTPConnection("127.0.0.1", shared.server_port, timeout=60)
        ) as one:
            for name in ("a.js", "a.css"):
                one.request("GET", f"/{name}")
                assert one.getresponse().read() == SITE[name] and one.sock
                together.wait(60)

    with ThreadPoolExecutor(120) as room:
        list(room.map(student, range(120)))


@pytest.mark.parametrize("real", [[CABLE], [WIFI, CABLE], [HOTSPOT, WIFI, CABLE], []])
def test_the_rooms_network_comes_before_those_of_vpns_and_virtual_machines(adapters, real):
    adapters(*USELESS, *VIRTUAL, *reversed(real))
    expected = [(row[1], row in VIRTUAL) for row in real + VIRTUAL]
    assert [(one.address, one.virtual) for one in networks()] == expected


@pytest.mark.parametrize(("rows", "words"), [(USELESS, "no network"), (VIRTUAL, "cannot reach")])
def test_with_no_way_to_the_room_it_says_so(adapters, capsys, rows, words):
    adapters(*rows)
    invitation.announce(8000)
    assert words in capsys.readouterr().out and words in invitation.page(8000)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_terminals_code_is_ascii_and_can_be_read(adapters, capsys, language):
    adapters(CABLE, WIFI)
    with speaking(language):
        invitation.announce(8000)
    printed = capsys.readouterr().out
    assert "http://202.112.0.9:8000/" in printed and printed.encode("cp936")
    rows = [line for line in printed.splitlines() if "\x1b" in line]
    assert "".join(rows).isascii() and len(rows) < 30  # the lines of a Windows console
    light = np.array([re.findall(r"\x1b\[(\d+)m  ", row) for row in rows]) == "107"
    picture = np.kron(np.pad(light, 3), np.full((8, 8), 255)).astype(np.uint8)  # on black
    assert zxingcpp.read_barcode(picture).text == "http://10.20.30.40:8000/"


def test_the_projectors_code_is_large_and_can_be_read(shared, adapters, new_page):
    adapters(CABLE, WIFI)
    page = new_page(1024, 640)
    page.goto(f"http://127.0.0.1:{shared.server_port}/share")
    for address in (WIFI[1], CABLE[1]):
        [code] = zxingcpp.read_barcodes(Image.open(io.BytesIO(page.screenshot())))
        assert code.text == f"http://{address}:{shared.server_port}/"
        assert code.position.bottom_left.y - code.position.top_left.y > 400
        page.evaluate("scrollBy(0, innerHeight)")


def test_the_room_is_not_shown_this_machines_other_networks(shared, monkeypatch):
    monkeypatch.setattr(serve.BookHandler, "client_is_here", lambda _: False)
    assert get(shared, "/share")[:2] == (404, b"lost")
