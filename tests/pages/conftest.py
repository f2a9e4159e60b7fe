import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from bidloom import sample
from tests.agents.model_server import ModelServer
from tests.pages.visitor import RFP, Visitor
from tests.support.server import Server

_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def server(stocked_home):
    with (
        ModelServer() as web,
        Server(
            stocked_home(),
            BIDLOOM_FIRM=sample.FIRM,
            BIDLOOM_RESEARCH_URL=web.url,
            BIDLOOM_RESEARCH_MODEL="researcher",
        ) as serving,
    ):
        serving.web = web
        yield serving


@pytest.fixture(scope="package")
def published(server):
    """The address of a finished run of the sample RFP, which no test changes."""
    return f"/runs/{server.publish(RFP.read_text(encoding='utf-8'))}"


@pytest.fixture
def visitor(server):
    """Makes a visitor without JavaScript, signed in with the given roles' keys."""
    made = []

    def make(*roles, name=""):
        made.append(Visitor(server.url))
        for role in roles:
            made[-1].sign_in(role, name)
        return made[-1]

    yield make
    for each in made:
        each.client.close()


# Playwright keeps an event loop running, which must end before other modules start their own.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("There is no chromium on PATH.")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_OFFLINE)


@pytest.fixture
def tab(browser, server, visitor):
    """Opens a tab. A script error or a breach of the content security policy fails the test."""
    contexts, faults = [], []

    def open_tab(*roles, **options):
        contexts.append(context := browser.new_context(base_url=server.url, **options))
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        if roles:
            cookie = visitor(*roles).cookie
            context.add_cookies([{"name": "bidloom", "value": cookie, "url": server.url}])
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults
