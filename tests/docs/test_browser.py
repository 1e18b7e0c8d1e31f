"""Opsmith's own site in headless Chromium, which runs its scripts."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup

from docs.sites import Site, signatures

_CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Chromium does not start as root with its sandbox.
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]

pytestmark = pytest.mark.skipif(_CHROMIUM is None, reason="chromium is not on PATH")

Visit = Callable[[str], BeautifulSoup]


@pytest.fixture
def visit(own: Site, tmp_path: Path) -> Iterator[Visit]:
    """Gives a page as its scripts leave it, and fails if it asked for a file that is missing."""
    missing: list[str] = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
            if code == 404 and self.path != "/favicon.ico":
                missing.append(self.path)

    def load(page: str) -> BeautifulSoup:
        command = [str(_CHROMIUM), *_FLAGS, f"--user-data-dir={tmp_path}"]
        command += ["--virtual-time-budget=10000", "--dump-dom"]
        url = f"http://127.0.0.1:{server.server_port}/{page}"
        dom = subprocess.run([*command, url], capture_output=True, check=True, timeout=120).stdout
        assert missing == []
        return BeautifulSoup(dom, "html.parser")

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=own.path)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield load
        server.shutdown()


def test_search_finds_swap_tensors_first(visit: Visit, own: Site) -> None:
    results = visit("search.html?q=swap_tensors").select("ul.search > li > a")
    assert urlsplit(str(results[0]["href"])).path == own.inventory["opsmith.utils.swap_tensors"]


def test_the_page_of_size_shows_both_overloads(visit: Visit, own: Site) -> None:
    assert signatures(visit(own.inventory["opsmith.Tensor.size"])) == [
        "Tensor.size(dim: int) → int",
        "Tensor.size(dim: None = None) → Size",
    ]
