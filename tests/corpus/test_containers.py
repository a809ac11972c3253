"""Files that hold other files: archives and mail."""

import gzip
import io
import json
import mailbox
import tarfile
import textwrap
from email.message import EmailMessage

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harvest.corpus import limits

FIRST = (
    "Lumen Works was founded by Edda Marsh in 1931, and for many years it made the lamps of the whole northern fleet."
)


def tarred(members, mode="w:gz"):
    with tarfile.open(fileobj=(stored := io.BytesIO()), mode=mode) as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return stored.getvalue()


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz", "a.tgz", "a.tar"])
def test_members_are_read_in_their_own_formats(read, zipped, name):
    pq.write_table(pa.table({"text": ["D."]}), table := io.BytesIO())
    members = {
        "./notes/a.txt": "Å.".encode("utf-16"),
        "b.jsonl.gz": gzip.compress(b'{"text": "B."}\n'),
        "inner.zip": zipped({"c.csv": "text\nC.\n"}),
        "d.parquet": table.getvalue(),
        "__MACOSX/._a.txt": b"\0\5",
        "Thumbs.db": b"\xd0\xcf",
    }
    content = zipped(members) if name == "a.zip" else tarred(members, "w" if name == "a.tar" else "w:gz")
    result = read(name, content)
    assert [(row["id"], row["text"], row["place"]) for row in result.rows] == [
        (f"{name}/notes/a.txt", "Å.", "member notes/a.txt"),
        (f"{name}/b.jsonl.gz:1", "B.", "member b.jsonl.gz"),
        (f"{name}/inner.zip/c.csv:2", "C.", "member inner.zip, member c.csv, row 2"),
        (f"{name}/d.parquet:1", "D.", "member d.parquet"),
    ]
    assert set(result.column("file")) == {name}
    assert (result.tally.skipped, result.damage) == ({"file that is not a document": 2}, "")


def test_a_member_larger_than_what_is_kept_of_its_start(read):
    line = json.dumps({"text": FIRST * 40}).encode() + b"\n"
    assert read("a.tar", tarred({"a.jsonl": line * 1500}, "w")).tally.documents == 1500


def test_a_zip_archive_is_split_between_tasks(read, zipped):
    result = read("a.zip", zipped({f"{n}.txt": f"Text {n}." for n in range(60)}), task_bytes=5000)
    assert result.tasks > 2
    assert result.texts == [f"Text {n}." for n in range(60)]


def test_a_bad_member_costs_only_itself(read, zipped, tmp_path):
    result = read("a.zip", zipped({"a.docx": "Not one.", "b.txt": "B."}))
    assert result.texts == ["B."]
    assert list(result.tally.damaged) == [f"{tmp_path}/a.zip/a.docx"]


def test_an_archive_that_is_cut_short_keeps_its_whole_members(read, zipped):
    result = read("a.tar", tarred({"a.txt": b"A.", "b.txt": b"Born in 1931. " * 99}, "w")[:2000])
    assert result.texts == ["A."]
    assert "cut short" in result.damage
    assert "cut short" in read("a.zip", zipped({"a.txt": "A."})[:-30]).damage


def test_nesting_is_limited(read, zipped):
    content = zipped({"a.txt": "Deep."})
    for _ in range(limits.NESTING - 1):
        content = zipped({"a.zip": content})
    assert read("a.zip", content).texts == ["Deep."]
    assert "nested more than 3 deep" in read("a.zip", zipped({"a.zip": content})).damage


@pytest.mark.parametrize("levels", [1, 2])
def test_expansion_is_limited_for_the_archive_as_a_whole(read, zipped, monkeypatch, levels):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", limits.MB)
    content = zipped({f"{n}.txt": "a " * 400_000 for n in range(3 if levels == 1 else 1)})
    result = read("a.zip", content if levels == 1 else zipped({f"{n}.zip": content for n in range(30)}))
    assert "decompression bomb" in result.damage
    assert result.tally.text_bytes < 5 * limits.MB


def message(text, name="1", charset="utf-8", cte="quoted-printable", **headers):
    made = EmailMessage()
    for key, value in {"From": "a@example.org", "Message-ID": f"<{name}@example.org>", **headers}.items():
        made[key] = value
    made.set_content(text, charset=charset, cte=cte)
    return made


@pytest.mark.parametrize("cte", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
def test_a_message_is_decoded_as_it_declares(read, cte, charset):
    text = f"{FIRST} Zoé Brès was born in Nîmes."
    made = message(textwrap.fill(text, 72), "1", charset, cte, Subject="Re: Zoé", Date="Tue, 2 Jan 2024 10:00 +0000")
    (row,) = read("saved", bytes(made), keep_fields=["from"]).rows
    assert (row["id"], row["title"], row["date"][:10], row["text"]) == ("1@example.org", "Zoé", "2024-01-02", text)
    assert json.loads(row["fields"]) == {"from": "a@example.org"}


@pytest.mark.parametrize("ending", ["\n", "\r", " \r\n"])
def test_soft_breaks_at_any_line_end(read, ending):
    head = "From: a@example.org\nContent-Transfer-Encoding: quoted-printable\n\n".replace("\n", ending.lstrip(" "))
    assert read("a.eml", f"{head}Born in Cope={ending}nhagen.").texts == ["Born in Copenhagen."]


def test_a_wrong_label_costs_only_the_sentences_that_it_garbles(read):
    result = read("a.eml", b"Content-Type: text/plain; charset=utf-8\n\nJos\xe9 came home. Bob left.")
    assert (result.texts, result.damage) == (["Bob left."], "")
    assert result.tally.skipped == {"sentence with an unreadable character": 1}


def test_flowed_text(read):
    content = "Content-Type: text/plain; format=flowed; delsp=yes\n\nIvo Lind  \nwas born in Copen \nhagen.\n"
    assert read("a.eml", content).texts == ["Ivo Lind was born in Copenhagen."]


def test_alternatives_are_read_once_and_attachments_in_their_own_format(read, zipped):
    made = message("Born in Ghent Lyon.")
    made.add_alternative("<p>Born in <s>Ghent</s> Lyon.</p>", subtype="html")
    made.add_attachment("text\nJosé sang.\n", subtype="csv", filename="a.csv", charset="cp1252")
    made.add_attachment(zipped({"b.txt": "B."}), "application", "zip", filename="é.zip")
    made.add_attachment(b"\x89PNG", "image", "png")
    made.add_attachment(message("Sent on.", "2"))
    result = read("a.eml", bytes(made))
    assert list(zip(result.texts, result.column("place"), strict=True)) == [
        ("Born in Lyon.", "message 1"),
        ("José sang.", "message 1, attachment a.csv, row 2"),
        ("B.", "message 1, attachment é.zip, member b.txt"),
        ("Sent on.", "message 1, attached message 4"),
    ]
    assert (result.tally.skipped, result.damage) == ({"file that is not a document": 1}, "")


@pytest.mark.parametrize(
    "quotation",
    [
        "On Monday, Ann Lee <a@example.org>\nwrote:\n" + textwrap.indent(textwrap.fill(FIRST, 64), "> "),
        textwrap.indent(textwrap.fill(FIRST, 64), "> > "),
        "-----Original Message-----\nFrom: Ann Lee\nSent: Monday\nSubject: Lamps\n\n" + FIRST,
    ],
    ids=["marked", "twice", "below a header"],
)
def test_what_is_quoted_is_read_once(read, tmp_path, small_limits, quotation):
    reply = message(f"Thank you.\n\nFrom now on I know.\n\n{quotation}\n", "2")
    box = mailbox.mbox(tmp_path / "Inbox")
    box.add(message(textwrap.fill(FIRST, 72)))
    box.add(reply)
    box.close()
    result = read("Inbox")
    assert result.texts == [FIRST, "Thank you.\nFrom now on I know."]
    assert result.column("place") == ["message 1", "message 2"]
    assert read("alone.eml", bytes(reply)).texts == [f"Thank you.\nFrom now on I know.\n{FIRST}"]


def test_a_message_past_a_limit_costs_only_itself(read, small_limits, monkeypatch):
    envelope = b"From a@example.org Tue Jan  2 10:00:00 2024\n"
    deep = b"Content-Type: message/rfc822\n\n" * 100
    messages = [bytes(message("word " * 30_000)), deep, bytes(message("Fine."))]
    result = read("a.mbox", b"\n".join(envelope + each for each in messages))
    assert result.texts == ["Fine."]
    assert result.tally.skipped == {"record over the size limit": 1, "message nested too deeply": 1}
