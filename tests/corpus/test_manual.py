"""docs/inputs.md does what it says."""

import re
import shlex
from pathlib import Path

from harvest.cli.main import main
from harvest.corpus import FORMATS
from harvest.corpus.fields import NAMES

PAGE = (Path(__file__).parents[2] / "docs" / "inputs.md").read_text("utf-8")


def test_the_examples(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("staff.csv").write_text(re.search(r"(?s)```csv\n(.*?)```", PAGE)[1])
    for command, shown in re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |^```)", PAGE):
        assert main(shlex.split(command)[1:]) == 0
        printed = capsys.readouterr().out
        assert [line for line in shown.splitlines() if line not in printed] == []


def test_every_format_and_field_name_is_listed():
    names = [*FORMATS, *(name for role, listed in NAMES.items() for name in listed.split() if role != "redirect")]
    assert [name for name in names if f"{name}`" not in PAGE] == []
