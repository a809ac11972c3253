"""A small knowledge base, and headless Chromium on a real server. Any folder can import these fixtures."""

import os
import shutil
import socket
from contextlib import ExitStack, contextmanager
from itertools import product
from threading import Thread

import pytest
import uvicorn
from harvest_api.app import create_app
from playwright.sync_api import expect, sync_playwright

import harvest
from harvest.relations.relation import Pattern, Relation

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = 30_000  # milliseconds
DESKTOP, PHONE = {"width": 1100, "height": 700}, {"width": 360, "height": 700}
LED, LEADS, VISITED = "<NAME> led by <ANSWER>", "<ANSWER> leads <NAME>", "<NAME> visited by <ANSWER>"
MARKUP = "<image src=x onerror=window.hacked=1>"  # a browser takes it for <img>, and the readers leave it in the text
FIRST_NAMES, SURNAMES = "Anna Peter Maria Hugo Clara Simon Laura", "Dahl Brandt Moreau Novak Keller Rossi Lund"
PEOPLE = [" ".join(name) for name in product(FIRST_NAMES.split(), SURNAMES.split())]
MERCURIES = ("band", "company", "film", "ship", "newspaper", "album", "village", "hotel", "magazine")
DOCUMENTS = [
    ("a", "Acme Films", "https://one.example.org/a", "Acme Films is a studio. It is led by Ida Holm."),
    ("b", None, "https://www.two.example.net/b", "Ida Holm leads Acme Films. Corvus Press is led by Tom Reyes."),
    ("c", None, "https://one.example.org/old/c", "Corvus Press is led by Nora Quill in Lyon."),
    ("d", "Ida Holm", None, "Ida Holm (born 4 May 1902) was a Danish producer. She was born in Odense."),
    ("e", MARKUP, "javascript:window.hacked=1", f"With 🎻🎻 on top, Varn Records is led by Zoë Marsh, with {MARKUP}"),
    (
        "=1+1",
        None,
        'https://one.example.org/"><b>',
        "Oster Bank is led by Hugo Lind. Delta Mills was visited by Jo Dorn.",
    ),
    ("f", "Barak Okoro", None, "Barak Okoro (born 9 June 1899) was a Nigerian writer. Barak Okoro bought Delta Mills."),
    ("g", "Real Varnia", None, "Real Varnia is a football club."),
    ("h", "The Beatnix", None, "The Beatnix is a rock band."),
    *((kind, f"Mercury ({kind})", None, f"Mercury is a {kind}. Mercury is led by Ray Olsen.") for kind in MERCURIES),
    ("choir", "Elm Choir", None, " ".join(f"Elm Choir hired {name}." for name in PEOPLE)),
    *((name, name, None, f"{name} is a singer.") for name in PEOPLE),
]
RELATIONS = [
    Relation(
        "leader",
        ("Who leads <NAME>?",),
        patterns=(Pattern(LED, 0.9, 9, 1, origin="suffix"), Pattern(LEADS, 0.8, 4, 1), Pattern(VISITED, 0.3, 1, 2)),
        report={"seeds": [{"subject": "Oster Bank", "answers": ["Hugo Lind"], "lines": 1, "finding": "stated"}]},
        many_answers=True,
    ),
    Relation("member", ("Who sings in <NAME>?",), many_answers=True, patterns=(Pattern("<NAME> hired <ANSWER>", 0.9),)),
]
NEW_VISIT = """view => {
    history.pushState(null, "", `#/${view}`);
    dispatchEvent(new Event("hashchange"));
}"""
expect.set_options(timeout=PATIENCE)


def installed(program):
    """Its path. Where the browser is asked for, a missing program fails the test rather than skipping it."""
    if not (path := shutil.which(program) or shutil.which(program, path="/usr/sbin")):
        (pytest.fail if "HARVEST_TEST_BROWSER" in os.environ else pytest.skip)(f"needs {program}: see .ci/browser.sh")
    return path


@pytest.fixture(scope="module")
def first_kb(tmp_path_factory):
    """It is made once, although each folder that imports this fixture has one of its own."""
    if not (folder := tmp_path_factory.getbasetemp() / "page-kb").exists():
        documents = [dict(zip(("id", "title", "url", "text"), row, strict=True)) for row in DOCUMENTS]
        harvest.run(documents, folder, patterns=RELATIONS, triples=True)
    return folder


@pytest.fixture
def kb(first_kb, tmp_path):
    return shutil.copytree(first_kb, tmp_path / "kb", symlinks=True)


@pytest.fixture
def store(store_of, kb):
    return store_of(kb)


@pytest.fixture(scope="module")
def read_only(store_of, first_kb):
    with serving(**store_of(first_kb)) as origin:
        yield origin


@pytest.fixture(scope="module")
def tab():
    """One for all tests, since opening another takes longer than most of them."""
    path = installed(os.environ.get("HARVEST_TEST_BROWSER") or "chromium")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=path, args=[*QUIET, "--disable-gpu"]).new_page()
        tab.set_default_timeout(PATIENCE)
        yield tab


@contextmanager
def serving(**settings):
    """Gives the service's address."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(create_app(**settings), log_config=None, ws="none", loop="asyncio"))
        (thread := Thread(target=server.run, args=([listener],))).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


def settled(page):
    page.wait_for_selector("main[aria-busy=false]")
    return page


@pytest.fixture
def page(tab):
    """Afterwards, the page must have raised no error and asked no other host."""
    errors, asked = [], []
    listeners = {
        "pageerror": lambda error: errors.append(error),
        "console": lambda message: "Content Security" in message.text and errors.append(message.text),
        "request": lambda request: asked.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size(DESKTOP)
    tab.emulate_media(color_scheme="light")
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not errors
    assert all(url.startswith("http://127.0.0.1:") for url in asked)


@pytest.fixture
def visit(page, request):
    """Opens a view with nothing remembered. Settings in the first call give the test its own store and service."""
    with ExitStack() as stack:
        origins = []

        def visit(view, **settings):
            if settings and not origins:
                origins.append(stack.enter_context(serving(**request.getfixturevalue("store") | settings)))
            elif not origins:
                origins.append(request.getfixturevalue("read_only"))
            if page.url.startswith(origins[0]):
                page.evaluate(NEW_VISIT, view)
            else:
                page.goto(f"{origins[0]}#/{view}")
            return settled(page)

        yield visit
        page.evaluate("localStorage.clear(), sessionStorage.clear()")


def show_all(holder, total):
    """Go on through a list, which must say how long it is."""
    expect(holder.locator(".foot .note")).to_contain_text(f" of {total}")
    while (more := holder.get_by_role("button", name="Show more")).is_visible():
        before = holder.locator(".foot .note").text_content()
        more.click()
        expect(holder.locator(".foot .note")).not_to_have_text(before)
    expect(holder.locator(".foot .note")).to_have_text(f"{total} of {total}")
