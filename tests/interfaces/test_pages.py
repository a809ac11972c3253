"""The pages on Python, exports and jobs, and the notebook, do what they say."""

import doctest
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import nbclient
import nbformat
import pytest

from harvest.cli.main import main

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DOCS / "tutorial", tmp_path / "tutorial"))


def steps(page):
    """Each command of the page, and the output shown under it."""
    return re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |^```)", (DOCS / page).read_text("utf-8"))


def test_the_page_on_python(tutorial):
    failed, tried = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    assert tried > 10 and not failed


def test_the_notebook_shows_highlighted_evidence():
    notebook = nbformat.read(DOCS / "example.ipynb", 4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": DOCS}}).execute()
    shown = [
        output.get("data", {}).get("text/html", "") for cell in notebook.cells for output in cell.get("outputs", ())
    ]
    assert sum(">Laura Penhallow</mark>" in html for html in shown) == 2


def test_the_page_on_exports(kb_copy, monkeypatch):
    monkeypatch.chdir(kb_copy.parent)
    for command, _ in steps("exports.md"):
        words = shlex.split(command)
        assert main(words[1:]) == 0
        assert Path(words[words.index("--out") + 1]).stat().st_size


def settle(client, server):
    """Wait until the service is up, has nothing to do, and serves what the last job made."""
    deadline = time.monotonic() + 400
    while True:
        assert server.poll() is None and time.monotonic() < deadline
        with suppress(httpx.TransportError):
            jobs, sessions = client.get("/jobs").json()["jobs"], client.get("/teaching").json()["sessions"]
            assert not [each["error"] for each in jobs + sessions if each["error"]]
            is_idle = all(job["ended"] for job in jobs) and all(session["state"] == "ready" for session in sessions)
            if is_idle and (not jobs or client.get("/health").json().get("version") == jobs[0]["summary"]["version"]):
                return
        time.sleep(0.1)


def test_the_page_on_jobs(tutorial):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (serve, _), *requests = steps("jobs.md")
    command = [sys.executable, "-m", *shlex.split(serve), "--port", str(port)]
    with (
        subprocess.Popen(command) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client,
    ):
        try:
            doubt = ""
            for request, shown in requests:
                settle(client, server)
                words = shlex.split(request.replace("localhost:8000", f"127.0.0.1:{port}").replace("DOUBT_ID", doubt))
                printed = subprocess.check_output([*words, "--silent", "--noproxy", "*"], text=True)
                assert re.match(".*".join(map(re.escape, shown.strip().split("..."))), printed), printed
                doubt = re.findall(r'"id":"(.*?)"', printed)[0] if "/doubts" in request else doubt
        finally:
            server.terminate()
