"""Opsmith's own site in headless Chromium, which runs its scripts."""

import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from support import ROOT

_CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Each table, or cell, whose content is wider than the room that it has.
_TOO_WIDE = """() => {
  const column = document.querySelector("article").getBoundingClientRect();
  const tables = [...document.querySelectorAll("article table")];
  const wide = tables.filter((table) => table.getBoundingClientRect().right > column.right + 1);
  const cells = [...document.querySelectorAll("article td")];
  wide.push(...cells.filter((cell) => cell.scrollWidth > cell.clientWidth + 1));
  if (document.documentElement.scrollWidth > innerWidth) wide.push(document.body);
  return wide.map((each) => each.innerText.slice(0, 60));
}"""

pytestmark = pytest.mark.skipif(_CHROMIUM is None, reason="chromium is not on PATH")


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/favicon.ico":
            self.send_response(204)
            self.end_headers()
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def context(own):
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=own.path)) as server,
        sync_playwright() as playwright,
    ):
        Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=_CHROMIUM)
        address = f"http://127.0.0.1:{server.server_port}/"
        yield browser.new_context(
            base_url=address, permissions=["clipboard-read", "clipboard-write"]
        )
        browser.close()
        server.shutdown()


@pytest.fixture
def page(context):
    """A tab. The test fails if its console shows an error, as it does for a missing file."""
    errors, page = [], context.new_page()
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", errors.append)
    yield page
    page.close()
    assert errors == []


@pytest.mark.long
def test_every_page_fits_a_phone_and_a_desktop_in_both_modes(page, own):
    files = [f"{path.stem}.html" for path in sorted((ROOT / "docs").glob("*.rst"))]
    files += [own.inventory[f"opsmith.{name}"] for name in ("Tensor", "var", "sparse")]
    faults, backgrounds = {}, set()
    for file in files:
        page.goto(file)
        for width in (360, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            for mode in ("light", "dark"):
                page.emulate_media(color_scheme=mode)
                backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
                if wide := page.evaluate(_TOO_WIDE):
                    faults[file, width] = wide
    assert (faults, len(backgrounds)) == ({}, 2)


def test_search_finds_swap_tensors_first(page, own):
    page.goto("search.html?q=swap_tensors")
    first = page.locator("ul.search > li > a").first.get_attribute("href")
    assert urlsplit(first).path == own.inventory["opsmith.utils.swap_tensors"]


def test_the_sidebar_marks_the_family_of_an_operator(page, own):
    page.goto(own.inventory["opsmith.softmax"])
    current = page.locator(".sidebar-tree .current-page > a")
    assert current.is_visible()
    current.click()
    assert page.locator("h1").inner_text().startswith("Rows")


def test_one_click_copies_the_commands_alone(page):
    page.goto("tutorial.html")
    block = page.locator(".highlight-console", has=page.locator(".go")).first
    shown = block.locator("pre").inner_text().splitlines()
    block.locator("button.copybtn").click()
    copied = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert copied == [line.removeprefix("$ ") for line in shown if line.startswith("$ ")]
