"""The page, in headless Chromium against a real server."""

import os
import shutil
import socket
from threading import Thread

import pytest
import uvicorn
from harvest_api.app import create_app
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = 30_000  # milliseconds
VIEWS = [
    "",
    "ask?q=Who leads Varn Records?",
    "entity?name=Varn Records",
    "relations",
    "relation?name=leader",
    "pattern?relation=leader&text=<NAME> led by <ANSWER>",
    "try?text=Elm Works is led by Jo Park <img src=x onerror=window.hacked%3D1>.",
    "concepts?term=studio",
    "run",
    "corrections",
]
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    wanted = os.environ.get("HARVEST_TEST_BROWSER")
    if not (path := shutil.which(wanted or "chromium")):
        (pytest.fail if wanted else pytest.skip)("No Chromium: install it, or name it in HARVEST_TEST_BROWSER.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser, kb):
    """Starts the service and opens a view. Afterwards, the page must have raised no error and asked no other host."""
    listener, context = socket.create_server(("127.0.0.1", 0)), browser.new_context()
    origin, page, errors, asked, running = (
        f"http://127.0.0.1:{listener.getsockname()[1]}/",
        context.new_page(),
        [],
        [],
        [],
    )
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
    page.on("request", lambda request: asked.append(request.url))

    def visit(view: str, **settings):
        if not running:
            server = uvicorn.Server(
                uvicorn.Config(create_app(str(kb), **settings), log_config=None, ws="none", loop="asyncio")
            )
            running.extend([server, Thread(target=server.run, args=([listener],))])
            running[1].start()
        page.goto("about:blank")
        page.goto(f"{origin}#/{view}")
        page.wait_for_selector("main[aria-busy=false]")
        return page

    yield visit
    context.close()
    running[0].should_exit = True
    running[1].join()
    assert not errors
    assert all(url.startswith(origin) for url in asked)


def test_a_question_is_completed_and_asked_from_the_keyboard_and_its_address_can_be_shared(visit):
    page = visit("run")
    page.keyboard.press("/")
    expect(page.get_by_role("combobox")).to_be_focused()
    page.get_by_role("combobox").fill("Who leads acm")
    expect(page.get_by_role("option")).to_contain_text(["Acme Films"])
    for key in ("ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".answer h2")).to_have_text("Ida Holm")
    page = visit(page.evaluate("location.hash.slice(2)"))
    expect(page.locator(".answer mark")).to_have_text(["It", "Ida Holm", "Ida Holm", "Acme Films"])
    expect(page.locator(".answer .source a").first).to_have_attribute("href", "https://one.example.org/a")
    expect(page.locator(".correct")).to_have_count(0)
    page.locator(".answer .pattern").first.click()
    expect(page.locator("h1")).to_have_text("<NAME> led by <ANSWER>")
    page.go_back()
    expect(page.locator(".answer h2")).to_have_text("Ida Holm")


def test_markup_in_a_sentence_a_title_and_a_url_stays_text(visit):
    page = visit("ask?q=Who leads Varn Records?")
    expect(page.locator("blockquote")).to_contain_text("<script>window.hacked=1</script>")
    expect(page.locator(".source")).to_contain_text("</script> · javascript:window.hacked=1")
    expect(page.locator(".source a")).to_have_count(0)
    expect(page.locator("mark")).to_have_text(["Varn Records", "Zoë Marsh"])  # after two astral characters
    page = visit("ask?q=Who leads Oster Bank?")
    expect(page.locator(".source a")).to_have_attribute("href", "https://one.example.org/%22%3E%3Cb%3E")


def test_every_view_fits_a_phone_and_runs_nothing_from_the_corpus(visit):
    visit("", may_edit=True).set_viewport_size({"width": 360, "height": 700})
    for view in VIEWS:
        page = visit(view)
        page.wait_for_selector(".view" if view.startswith("try") else "h1", state="attached")
        assert "cannot be shown" not in page.title(), view
        assert page.evaluate("[document.documentElement.scrollWidth, window.hacked]") == [360, None], view
        assert page.locator("main img, main script, main b, main a[href^=javascript]").count() == 0, view


def test_the_page_says_why_there_is_no_answer(visit):
    expect(visit("ask?q=How deep is my love for you").locator(".askable")).to_contain_text("Who leads …?")
    expect(visit("ask?q=Who leads Ida Holm?").locator(".silent h2")).to_have_text("No such fact was found")
    expect(visit("ask?q=Who leads Delta Mills?").locator(".answer .unsure")).to_have_text("30%")
    page = visit("ask?q=Who leads Acme Flims?")
    page.get_by_role("link", name="Acme Films").click()
    expect(page.locator(".answer h2")).to_have_text("Ida Holm")


def test_patterns_sort_and_filter_and_the_address_keeps_both(visit):
    page = visit("relation?name=leader")
    expect(page.locator(".chart .dot")).to_have_count(3)
    for _ in range(2):
        page.get_by_role("button", name="Precision").click()
    page.get_by_label("Filter patterns").fill("by")
    page = visit(page.evaluate("location.hash.slice(2)"))
    expect(page.locator("td .pattern")).to_have_text(["<NAME> visited by <ANSWER>", "<NAME> led by <ANSWER>"])


def test_a_pattern_is_tried_mended_and_added(visit, kb):
    page = visit("try?text=Elm Works is run by Jo Park.&relation=leader", may_edit=True)
    page.get_by_label("Pattern").fill("<NAME> run by <WHO>")
    expect(page.locator(".problem mark")).to_have_text("<WHO>")
    page.get_by_label("Pattern").fill("<NAME> run by <ANSWER>")
    expect(page.locator(".fact mark")).to_have_text(["Elm Works", "Jo Park"])
    expect(page.locator(".symbol code")).to_have_text(["NAME", "run", "by", "NAME"])
    page.get_by_role("button", name="Add to leader").click()
    expect(page.locator("#toast")).to_contain_text("next run")
    assert 'add leader "<NAME> run by <ANSWER>"' in (kb / "corrections.txt").read_text()


def test_with_the_key_a_fact_is_rejected_and_brought_back(visit):
    page = visit("ask?q=Who leads Corvus Press?", may_edit=True, api_key="secret")
    page.get_by_label("API key").fill("secret")
    page.keyboard.press("Enter")
    page.locator(".answer", has_text="Nora Quill").get_by_role("button", name="Reject").click()
    expect(page.locator(".answer h2")).to_have_text(["Tom Reyes"])
    page.get_by_role("link", name="Corrections").click()
    page.locator("table").get_by_role("button", name="Undo").click()
    expect(page.locator("main")).to_contain_text("none yet")
    page.go_back()
    expect(page.locator(".answer h2")).to_have_count(2)


def test_the_theme_follows_the_system_until_it_is_switched(visit):
    def is_dark(page):
        return int(page.evaluate("getComputedStyle(document.documentElement).backgroundColor")[4:].split(",")[0]) < 99

    page = visit("")
    assert not is_dark(page)
    page.emulate_media(color_scheme="dark")
    assert is_dark(page)
    page.get_by_role("button", name="Switch between").click()
    assert not is_dark(visit(""))
