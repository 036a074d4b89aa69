from pathlib import Path

import pytest

from support.studies import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """No visit may ask for any file but a page's picture, log an error or break the page's policy."""
    page, complaints, path = browser.new_page(), [], Path("results/report.html").absolute()
    allowed = ("data:", "blob:", path.as_uri(), f"{path.parent.as_uri()}/report.pages/")
    page.on("request", lambda request: request.url.startswith(allowed) or complaints.append(request))
    page.on("console", lambda message: "ERR_FILE_NOT_FOUND" in message.text or complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))

    def open_(html=None):
        if html:
            path.parent.mkdir(exist_ok=True)
            path.write_text(html)
        page.goto("about:blank")
        page.goto(path.as_uri())
        page.wait_for_selector("[role=status]:not(:empty)")
        return page

    yield open_
    page.close()
    assert not complaints
