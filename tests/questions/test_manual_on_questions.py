"""docs/questions.md does what it says."""

import re
import shlex
from pathlib import Path

import pytest

import harvest
from harvest.cli.main import main

PAGE = (Path(__file__).parents[2] / "docs" / "questions.md").read_text("utf-8")
TABLE = PAGE.partition("| kind of question | examples |")[2].partition("\n\n")[0]


def gist(text: str) -> str:
    return " ".join(re.sub(r"\(0\.\d\d\)", "", text).split())


@pytest.mark.parametrize(("command", "shown"), re.findall(r"(?ms)^\$ harvest (.*?)\n(.*?)(?=^\$ |^```)", PAGE))
def test_the_commands(demo_kb, capsys, command, shown):
    assert main([str(demo_kb) if word == "kb" else word for word in shlex.split(command)]) == 0
    assert re.fullmatch(
        ".*".join(re.escape(gist(part)) for part in shown.split("...\n")), gist(capsys.readouterr().out)
    )


@pytest.mark.parametrize("question", re.findall(r"(?<=[|?.] )[A-Z][^|?.]+[?.]", TABLE))
def test_each_kind_of_question_has_an_answer(demo_kb, question):
    assert harvest.open(demo_kb).ask(question)["answers"]
