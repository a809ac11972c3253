"""docs/storage.md tells the truth."""

import re
from pathlib import Path

from harvest.kb import arrays, layout, receipts, version
from harvest.records import TABLES
from harvest.relations import relation
from harvest.store import index_file, search_store

PAGE = (Path(__file__).parents[2] / "docs" / "storage.md").read_text("utf-8")


def test_its_example_prints_what_it_says(demo_kb, monkeypatch, capsys):
    monkeypatch.chdir(demo_kb.parent)
    [code] = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    exec(code, {})
    assert capsys.readouterr().out == code.rpartition("# ")[2]


def test_it_lists_every_table_and_the_formats_that_are_written():
    assert all(f"`{table}`" in PAGE for table in TABLES)
    written = dict(re.findall(r"(?m)^\| ([^|]+) \|[^|]+\| (\d) \|", PAGE))
    modules = {
        "knowledge base": version,
        "`.arrays` and `.rows` files": arrays,
        "list of settled and recent files": layout,
        "embedded index": index_file,
        "search index": search_store,
        "task receipts": receipts,
        "relation folder": relation,
    }
    assert {name: written[name] for name in modules} == {name: str(each.FORMAT) for name, each in modules.items()}
