"""The examples of the pages on runs and corrections work as written, with the shipped relations."""

import re
import shlex
from pathlib import Path

import pytest

from harvest.cli.main import main

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["corrections.md", "runs.md"])
def test_each_command_prints_what_the_page_shows(page, tmp_path, monkeypatch, capsys):
    text = (DOCS / page).read_text()
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"`(\w+\.jsonl)`[^`]*```jsonl\n(.*?)```", text, re.DOTALL):
        Path(name).write_text(content)
    sessions = "".join(re.findall(r"```console\n(.*?)```", text, re.DOTALL))
    assert sessions
    for command, *shown in map(str.splitlines, sessions.split("$ harvest ")[1:]):
        status, printed = main(shlex.split(command)), "".join(capsys.readouterr())
        assert status == ("Near matches" in printed), printed
        assert all(line in printed for line in shown), printed
