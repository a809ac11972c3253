"""Word documents: the paragraphs of the body and its tables, with tracked changes accepted."""

import zipfile
from collections.abc import Iterator

from harvest.corpus import limits
from harvest.corpus.documents import Document
from harvest.corpus.source import Source
from harvest.errors import HarvestError

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_TEXT = _WORD + "t"
_MARKS = {_WORD + "p": "\n", _WORD + "br": "\n", _WORD + "tab": " ", _WORD + "noBreakHyphen": "-"}


def read(source: Source) -> Iterator[Document]:
    try:
        import docx
    except ImportError as error:
        raise HarvestError("reading DOCX needs the `documents` extra: pip install '.[documents]'") from error
    with source.seekable() as file:
        try:
            _check_size(zipfile.ZipFile(file).infolist())
        except zipfile.BadZipFile as error:
            raise HarvestError("it is cut short, needs a password, or is not a DOCX file") from error
        document = docx.Document(file)
    elements = document.element.body.iter(_TEXT, *_MARKS)
    text = "".join(element.text or "" if element.tag == _TEXT else _MARKS[element.tag] for element in elements)
    lines = filter(None, map(str.strip, text.split("\n")))
    yield Document(source.name, "\n".join(lines), document.core_properties.title or None)


def _check_size(members: list[zipfile.ZipInfo]) -> None:
    markup = sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels")))
    if markup > limits.RECORD_BYTES or sum(member.file_size for member in members) > limits.PACKAGE_BYTES:
        raise HarvestError(
            f"unpacked, it is over the limit of {limits.RECORD_BYTES // limits.MB} MB of markup "
            f"or {limits.PACKAGE_BYTES // limits.MB} MB in all"
        )
