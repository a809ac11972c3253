"""From an empty folder to a taught relation, with no terminal: behind nginx, under a path, with an API key."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from benchmarks import servers
from harvest.jobs.settings import JobSettings
from tests.page.browsing import PHONE, installed, serving, settled

DOCS = Path(__file__).parents[2] / "docs"
ADVISED = (DOCS / "jobs.md").read_text("utf-8").split("```nginx")[1].split("```")[0]
BARE = "location /harvest/ { proxy_pass http://127.0.0.1:8000/; }"
LONG = 400_000  # milliseconds; on a new machine, a job compiles the kernels first
SELECT = """(quotation, words) => {
    const nodes = document.createTreeWalker(quotation, NodeFilter.SHOW_TEXT);
    while (!nodes.nextNode().data.includes(words));
    const at = nodes.currentNode.data.indexOf(words);
    getSelection().setBaseAndExtent(nodes.currentNode, at, nodes.currentNode, at + words.length);
}"""


@contextmanager
def behind_nginx(origin, folder, location=ADVISED):
    [port] = servers.free_ports(1)
    buffers = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {buffers} "
        f"server {{ listen 127.0.0.1:{port}; {location.replace('http://127.0.0.1:8000/', origin)} }} }}"
    )
    with servers.Process([installed("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        nginx.wait_until(lambda: servers.status_of(f"http://127.0.0.1:{port}/harvest/live") == 200)
        yield f"http://127.0.0.1:{port}/harvest/"


@pytest.fixture
def jobs(tmp_path):
    return JobSettings(tmp_path / "files", upload_bytes=2_000_000)


def test_documents_are_added_harvested_taught_and_corrected(page, jobs, tmp_path):
    (chosen := tmp_path / "orchestras").mkdir()
    shutil.copy(DOCS / "tutorial" / "corpus.jsonl", chosen)
    (chosen / "broken.pdf").write_bytes(b"%PDF-1.4" + bytes(1_500_000))
    (chosen / "huge.txt").write_bytes(bytes(2_000_001))
    seeds = [line.split(",") for line in (DOCS / "tutorial" / "conductor.csv").read_text().splitlines()[1:]]
    settings = {"location": str(tmp_path / "new"), "jobs": jobs, "may_edit": True, "api_key": "secret"}
    with serving(**settings) as origin, behind_nginx(origin, tmp_path) as address:
        page.goto(address)
        page.get_by_label("API key").fill("secret")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Start with your documents")
        expect(page.locator("nav a:visible")).to_have_text(["Documents", "Teach"])
        page.get_by_label("Choose a folder").set_input_files(chosen)
        expect(page.locator("main")).to_contain_text("Added 2 files.")
        expect(page.locator("main")).to_contain_text("orchestras/huge.txt: It has 2 MB, and the limit is 2 MB.")
        page.get_by_role("button", name="Harvest the documents").click()
        expect(page.locator(".job")).to_contain_text("Running")
        expect(page.locator(".stages [aria-current]")).to_have_count(1)
        page.get_by_role("link", name="Ask a question").wait_for(timeout=LONG)
        expect(page.locator(".job")).to_contain_text("orchestras/broken.pdf")
        expect(page.locator("nav").get_by_role("link", name="Table")).to_be_visible()

        page.goto(f"{address}#/ask?q=Who is the conductor of the Kestrin Philharmonic?")
        page.get_by_role("link", name="Teach “conductor”").click()
        cells = "\n".join(f"{question[len('Who conducts the ') : -1]}\t{answer}" for question, answer in seeds)
        page.get_by_label("Subject 1", exact=True).evaluate(
            """(box, text) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text", text);
                box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
            }""",
            cells + "\nNowhere Ensemble\tJo Bloggs",
        )
        page.get_by_role("button", name="Start teaching").click()
        page.locator(".doubt").wait_for(timeout=LONG)
        page.get_by_text(f"1 of your {len(seeds) + 1} examples taught nothing").click()
        expect(page.locator(".troubles")).to_have_text(
            "Nowhere Ensemble → Jo Bloggs: the subject is not in the corpus."
        )
        first = page.locator(".doubt blockquote").text_content()
        page.keyboard.press("y")
        page.keyboard.press("u")
        expect(page.locator(".doubt blockquote")).to_have_text(first)
        answer = page.locator(".claimed .object").text_content()
        page.locator(".quotation").evaluate(SELECT, answer.split()[-1][1:])
        page.keyboard.press("a")
        expect(page.locator(".claimed .object")).to_have_text(answer.split()[-1])
        page.keyboard.press("n")
        expect(page.locator(".taught")).to_have_text(f"{len(seeds) + 1} examples, 1 verdict")
        expect(page.locator(".gauge dd").last).not_to_have_text("–")
        page.set_viewport_size(PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        page.get_by_role("button", name="Apply").click()
        page.get_by_role("link", name="See the table").click(timeout=LONG)
        expect(page.locator("tr", has_text="Brennick Philharmonic")).to_contain_text("Tomas Oyelaran")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        assert "Tomas Oyelaran" in download.value.path().read_text("utf-8")

        page.goto(f"{address}#/ask?q=Who is the conductor of the Brennick Philharmonic?")
        page.locator(".answer", has_text="Tomas Oyelaran").get_by_role("button", name="Reject").click()
        expect(page.locator("#toast")).to_contain_text("Rejected")


@pytest.mark.parametrize("location", [ADVISED, BARE], ids=["advised", "bare"])
def test_behind_a_proxy_nothing_changes_without_a_key(kb, jobs, tmp_path, location):
    with (
        serving(location=str(kb), jobs=jobs, may_edit=True) as origin,
        behind_nginx(origin, tmp_path, location) as address,
        httpx.Client(base_url=address, trust_env=False) as client,
    ):
        assert client.get("ask?q=Who leads Acme Films?").json()["answers"]
        replies = [
            client.put("files?path=a.txt", content=b"Text."),
            client.post("jobs", json={"inputs": ["."]}),
            client.post("corrections", json={"action": "withdraw", "arguments": ["a"]}),
        ]
        assert [reply.status_code for reply in replies] == [403] * 3


def test_a_file_is_dropped_and_replaces_another_only_when_told_to(page, jobs, tmp_path):
    drop = """(zone, text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "<b>.txt"));
        zone.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    with serving(location=str(tmp_path / "new"), jobs=jobs) as origin:
        page.goto(f"{origin}#/documents")
        expect(settled(page).get_by_role("button", name="Harvest the documents")).to_be_disabled()
        page.locator(".drop").evaluate(drop, "First.")
        expect(page.locator("td").first).to_have_text("<b>.txt")
        page.locator(".drop").evaluate(drop, "Second.")
        expect(page.locator("main")).to_contain_text("Already here")
        assert (jobs.folder / "<b>.txt").read_text() == "First."
        page.get_by_role("button", name="Replace").click()
        expect(page.locator("main")).to_contain_text("Replaced 1 file.")
        assert (jobs.folder / "<b>.txt").read_text() == "Second."
