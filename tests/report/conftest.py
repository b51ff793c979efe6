import os
import shutil
from importlib.metadata import version

import pytest

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Playwright's own profile already turns off updates, health reports and safe browsing.
FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.dns.disabled": True,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.server": "data:,",
    "toolkit.telemetry.unified": False,
}
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}


def launch(playwright, name, program):
    if name == "chromium":
        return playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
    return playwright.firefox.launch(
        channel="moz-firefox",  # WebDriver BiDi, which needs no patched build
        executable_path=program,
        firefox_user_prefs=FIREFOX_PREFERENCES,
        env=os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},  # or a release ignores the settings' server
    )


# Playwright keeps an event loop running, which must not outlive the tests that use it.
@pytest.fixture(scope="package", params=PROGRAMS)
def browser(request):
    api = pytest.importorskip("playwright.sync_api", reason="needs the playwright package")
    program = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    if not program:
        pytest.skip(f"needs {request.param} on PATH")
    if request.param == "firefox" and tuple(map(int, version("playwright").split(".")[:2])) >= (1, 65):
        pytest.skip("needs playwright<1.65 to drive Firefox")
    with api.sync_playwright() as playwright:
        browser = launch(playwright, request.param, program)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def tab(browser):
    """One page for all tests, as each new one starts a process, and what went wrong in it."""
    page, trouble = browser.new_page(offline=True, has_touch=True), []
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
