"""Real Chromium, and the table's pages as their users meet them."""

import io
import os
import shutil
from contextlib import contextmanager

import zxingcpp
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 740, "height": 340}}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
TV = {"viewport": {"width": 1280, "height": 720}}

# Loopback is a secure context, which a table on a network never is. Under this name it is not.
LAN_NAME = "table.lan"

NO_TAP_GUARD = 'document.documentElement.style.setProperty("--tap-guard-ms", "0")'

# The first takes half the CPU, since it builds no window with a toolbar round each page.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
_NO_NETWORK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]

expect.set_options(timeout=30_000)


class Browser:
    """Every page gets its own profile, as on its own device. Script errors and CSP reports are collected."""

    def __init__(self, chromium):
        self._chromium = chromium
        self.errors = []

    def open(self, url, device=PHONE, *, guarded=False, fake_clock=False, **options):
        """A script taps sooner than any person, so the tap guard is off unless the page is `guarded`.

        A guarded page's clock stands still, and a `fake_clock` runs. A test can move either on.
        """
        page = self._chromium.new_context(**device, **options).new_page()
        if guarded or fake_clock:
            page.clock.install(time=0)
        if guarded:
            page.clock.pause_at(3600)
        else:
            page.add_init_script(f'addEventListener("DOMContentLoaded", () => {NO_TAP_GUARD})')
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._note)
        page.goto(url)
        return page

    def close_pages(self):
        for context in self._chromium.contexts:
            context.close()

    def _note(self, message):
        unplugged = "WebSocket connection" in message.text or "ERR_CONNECTION" in message.text
        if message.type == "error" and not unplugged:
            self.errors.append(message.text)


@contextmanager
def open_browser():
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _PROGRAMS)), None)
    assert program, "the tests need chromium on the PATH, or its path in CHROMIUM"
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=program,
            args=["--disable-gpu", f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1", *_NO_NETWORK],
        )
        try:
            yield Browser(chromium)
        finally:
            chromium.close()


def button(page, name, exact=True):
    return page.get_by_role("button", name=name, exact=exact)


def open_tab(page, name):
    page.get_by_role("navigation").get_by_role("button", name=name).click()


def seat_phone(browser, gm, link, name, **options):
    """A phone that has scanned the code, and that the GM's page has given a seat."""
    phone = browser.open(link, **options)
    open_tab(phone, "Device")
    device = phone.locator(".device-tab b").inner_text()
    open_tab(gm, "Table")
    button(gm, device, exact=False).click()
    gm.get_by_role("combobox", name="Seat").select_option(label=name)
    button(gm, "Save").click()
    expect(phone.get_by_role("heading", level=1)).to_have_text(name)
    return phone


def shown_pool(page, name):
    return page.locator(".pool", has=page.locator(".label", has_text=name)).locator(".amount b")


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert [(each["id"], node["html"]) for each in serious for node in each["nodes"]] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def scan(png):
    picture = Image.open(io.BytesIO(png)).convert("L")
    return [code.text for code in zxingcpp.read_barcodes(picture)]
