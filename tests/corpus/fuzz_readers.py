"""Coverage-guided fuzzing of our own parsers: `pip install atheris`, then

    python tests/corpus/fuzz_readers.py -max_total_time=60 -max_len=600 -timeout=5

The first byte chooses a target. test_hostile.py runs the same targets on seeded random input.
"""

import sys
import tempfile
from pathlib import Path

MARKS = [
    *("{{", "}}", "[[", "]]", "[", "]", "{", "}", "(", ")", "|", "=", ":", ";", ",", '"', "'", "\\", "\t", "\n", "\r"),
    *("<", ">", "</", "<!--", "-->", "<ref>", "</ref>", "<ref ", "{|", "|}", "==", "*", "_", "`", "```", "#", "---"),
    *(" ", ". ", "-", "/", "&#", "1", "12", "1756", "²", "\0", "é", "a", "Jan", "?", "[http://a ", "![", "](", "<b "),
    *("{{convert|", "{{birth date|", "{{frac|", "{{as of|", "{{nowrap|", "[[File:", "question", "answer", "wrong"),
    *(
        '{"text": ',
        '"id": ',
        "null",
        r"\ud800",
        "text",
        "<page>",
        "</page>",
        "<text>",
        "</text>",
        '<doc id="',
        "</doc>",
    ),
]
STARTS = {
    "a.jsonl": '{"text": "A", "id": 1}\n' * 50,
    "a.json": '[{"text": "A"}, ',
    "a.csv": "id,text\n",
    "a.tsv": "",
    "a.txt": "",
    "a.md": "",
    "a.eml": "Subject: A\n\n> ",
    "a.mbox": "From a Mon Jan 1 10:00:00 2024\nContent-Type: text/html\n\n",
    "a.warc": "WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: 9\r\n\r\n",
    "a.xml": "<mediawiki><page><title>A</title><text>",
    "wiki_00": '<doc id="1" url="u" title="A">\n',
    "seeds.csv": "",
    "seeds.jsonl": "",
    "wikitext": "",
    "web": "",
}


def exercise(target: str, data: bytes, folder: Path) -> None:
    """Raise unless the input is read or is refused with a HarvestError."""
    # Imported late so that atheris can instrument them.
    from harvest.corpus import Piece, ReadOptions, Tally, formats, html_nesting, web_text, wikitext
    from harvest.corpus.documents import batch_documents
    from harvest.corpus.source import Source
    from harvest.corpus.storage import Input
    from harvest.errors import HarvestError
    from harvest.relations.seed_file import read_seed_file

    path = folder / target
    size = path.write_bytes(STARTS[target].encode() + data)
    source = Source(Piece.all_of(Input(str(path), size, 0.0)), ReadOptions(), Tally())
    try:
        if target == "wikitext":
            wikitext.render(source.decode(data))
        elif target == "web":
            html_nesting.is_tangled(data)
            web_text.keep_prose(source.decode(data), source)
        elif target.startswith("seeds"):
            assert all(seed.answers and (seed.question or seed.subject) for seed in read_seed_file(path))
        else:
            name, source = formats.recognise(source)
            for batch in batch_documents(formats.reader(name).read(source), source.tally):
                batch.validate(full=True)
                assert not batch["id"].null_count and "\0" not in "".join(batch["text"].to_pylist())
    except HarvestError:
        pass


def main() -> None:
    import atheris

    with tempfile.TemporaryDirectory() as name:
        folder, targets = Path(name), list(STARTS)
        with atheris.instrument_imports(include=["harvest"]):
            for target in targets:
                exercise(target, b"text\ta", folder)
        words = "".join('"' + "".join(f"\\x{byte:02x}" for byte in mark.encode()) + '"\n' for mark in MARKS)
        (folder / "marks").write_text(words)
        arguments = [*sys.argv, f"-dict={folder}/marks"]
        atheris.Setup(arguments, lambda data: exercise(targets[sum(data[:1]) % len(targets)], data[1:], folder))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
