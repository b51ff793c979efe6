import shutil

import pytest

QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


# Playwright keeps an event loop running, which must not outlive the tests that use it.
@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="needs the playwright package")
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs chromium on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_FLAGS)


@pytest.fixture(scope="module")
def tab(browser):
    """One page for all tests, as each new one starts a process, and what went wrong in it."""
    page, trouble = browser.new_page(offline=True), []
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    return page, trouble


@pytest.fixture
def show(tab, tmp_path):
    """Open HTML as a local file. The test fails if it asks for anything else, leaves, or logs an error."""
    (page, trouble), path = tab, tmp_path / "report.html"
    trouble.clear()

    def show(html, width=1200):
        path.write_text(html, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 700})
        page.goto(path.as_uri())
        return page

    yield show
    assert trouble == []
    assert page.url.startswith(path.as_uri()) and len(page.frames) == 1
