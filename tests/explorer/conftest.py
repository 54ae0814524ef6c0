import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

# EXPLORER_BROWSER=firefox runs the same tests in the system's Firefox, through WebDriver BiDi.
# That works with Playwright 1.58; later ones send a command that Firefox 157 lacks.
BROWSER = os.environ.get("EXPLORER_BROWSER", "chromium")
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox", "firefox-esr"),
}

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")  # Playwright's event loop must not outlive these tests
def browser():
    path = next(filter(None, map(shutil.which, PROGRAMS[BROWSER])), None)
    if not path:
        pytest.skip(f"there is no {BROWSER} on PATH")
    channel = "moz-firefox" if BROWSER == "firefox" else None
    with sync_playwright() as playwright:
        yield playwright[BROWSER].launch(executable_path=path, channel=channel)


@pytest.fixture
def emulation():
    """For a test that needs a dark scheme, no network or a picked folder."""
    if BROWSER == "firefox":
        pytest.skip("Playwright cannot emulate this in the system's Firefox")


@pytest.fixture
def visit(browser, daemon):
    """Opens a route. Any script error, CSP violation or request elsewhere then fails the test."""
    faults, pages = [], []

    def visit(route="", daemon=daemon, **options):
        origin = f"http://{daemon.http}/"
        page = browser.new_page(**options)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(origin) or faults.append(sent.url))
        page.goto(f"{origin}#/{route}")
        return page

    yield visit
    for page in pages:
        page.close()
    assert not faults
