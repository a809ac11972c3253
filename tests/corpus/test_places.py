"""A messy folder, harvested: each fact's place and kept fields reach the replies and the exports."""

import csv
import io
import json
from email.message import EmailMessage

import openpyxl
import pytest
from fastapi.testclient import TestClient

from harvest.cli.main import main
from harvest.corpus import ReadOptions
from harvest.spark import pipeline
from harvest.spark.workers import InProcess
from tests.corpus.drawing import column, pdf

EXPECTED = {
    "Edda Marsh": ("page 2", None),
    "Ivo Lind": ("sheet Staff, row 4", {"case": "17"}),
    "Tom Reyes": ("member inner/b.csv, row 2", {"case": "A-9"}),
    "Zoe Brandt": ("message 1, attachment c.pdf, page 1", None),
}


@pytest.fixture(scope="module")
def kb(tmp_path_factory, zipped):
    folder = tmp_path_factory.mktemp("folder")
    pages = column(["The town is old."]), column(["Edda Marsh was born in Leeds."])
    (folder / "a.pdf").write_text(pdf(*pages))
    book = openpyxl.Workbook()
    book.active.title = "Staff"
    for row in (["Staff notes"], [], ["Case", "Text"], [17, "Ivo Lind was born in Lyon."]):
        book.active.append(row)
    book.save(folder / "staff.xlsx")
    (folder / "b.zip").write_bytes(zipped({"inner/b.csv": "case,text\nA-9,Tom Reyes was born in Cadiz.\n"}))
    message = EmailMessage()
    message.add_attachment(
        pdf(column(["Zoe Brandt was born in Basel."])).encode(), "application", "pdf", filename="c.pdf"
    )
    (folder / "c.eml").write_bytes(bytes(message))
    (folder / "Thumbs.db").write_bytes(b"\xd0\xcf")
    out = tmp_path_factory.mktemp("out") / "kb"
    pipeline.run(pipeline.Job([str(folder)], out, reading=ReadOptions(keep_fields=["case"]), session=InProcess()))
    return out


def printed(capsys, *arguments):
    assert main(list(map(str, arguments))) == 0
    return capsys.readouterr().out


def test_replies(kb):
    from harvest_api.app import create_app

    with TestClient(create_app(str(kb))) as client:
        for name, expected in EXPECTED.items():
            (answer,) = client.get("/ask", params={"q": f"Where was {name} born?"}).json()["answers"]
            (fact,) = client.get("/facts", params={"subject": name}).json()["facts"]
            assert [(item["place"], item["fields"]) for item in answer["evidence"] + fact["evidence"]] == [expected] * 2


def test_the_command_shows_the_place(kb, capsys):
    assert "sheet Staff, row 4" in printed(capsys, "ask", kb, "Where was Ivo Lind born?")


def test_exports(kb, capsys):
    facts = map(json.loads, printed(capsys, "export", kb).splitlines())
    assert {f["subject"]: (f["evidence"][0]["place"], f["evidence"][0]["fields"]) for f in facts} == EXPECTED
    rows = csv.DictReader(io.StringIO(printed(capsys, "export", kb, "--format", "csv").removeprefix("\ufeff")))
    assert {row["subject"]: (row["place"], json.loads(row["fields"] or "null")) for row in rows} == EXPECTED
