import re
import shutil
import time
from contextlib import closing, contextmanager

from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]


@contextmanager
def chromium():
    expect.set_options(timeout=60_000)
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def tab_on(browser, url, **options):
    """It fails the test if the page has a fault, or loads anything from elsewhere."""
    problems = []
    with closing(browser.new_context(**options)) as context:
        opened = context.new_page()
        opened.on("pageerror", problems.append)
        opened.on("request", lambda asked: url in asked.url or problems.append(asked.url))
        yield opened
    assert not problems


def link_in(running):
    return re.search(r"The page is at (\S+)", running.log)[1]


def visit(page, view):
    page.evaluate("hash => location.hash = hash", view.lower())
    expect(page.locator("h1")).to_have_text(view)
    expect(page.locator(".loading")).to_have_count(0)


def press(place, name):
    """As slowly as a person, whose second press at one spot is no double tap."""
    time.sleep(0.55)
    place.get_by_role("button", name=name, exact=True).click()


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title, exact=True))


def save(form):
    """Returns once the assistant has answered."""
    with form.page.expect_response(lambda got: got.request.method == "PUT", timeout=200_000):
        press(form, "Save")
