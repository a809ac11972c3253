"""The formats, and how a file's name and first bytes tell which one it is."""

import codecs
import importlib
import re
from types import ModuleType

from harvest.corpus.source import Source, suffix_of
from harvest.errors import HarvestError

# Each module has `read(source)`, which yields documents.
_MODULES = {
    "jsonl": "json_lines",
    "json": "json_values",
    "parquet": "parquet",
    "csv": "delimited",
    "tsv": "delimited",
    "text": "plain",
    "markdown": "markdown",
    "html": "html",
    "warc": "warc",
    "wet": "warc",
    "mediawiki": "mediawiki",
    "wikiextractor": "wikiextractor",
    "pdf": "pdf",
    "docx": "docx",
}
PATH_LIST = "paths"
FORMATS = (*_MODULES, PATH_LIST)

_SIGNATURES = re.compile(
    rb"(?P<parquet>PAR1[\0-\x1f])|(?P<pdf>%PDF-\d)|(?P<warc>WARC/[01]\.\d)|\s*(?:(?P<wikiextractor><doc id=)"
    rb"|(?:<\?xml[^>]*>\s*)?(?:<!--.{0,2000}?-->\s*){0,5}+"
    rb"(?:(?P<mediawiki><(?:!DOCTYPE )?mediawiki\b)|(?P<html>(?i:<!doctype html|<html|<head|<body)\b)))",
    re.DOTALL,
)
_JSON = re.compile(rb'\s*(?:\{\s*"|\[\s*[{"\]])')
_JSON_LINE = re.compile(rb"^[ \t]*\{.*\}[ \t\r]*$", re.MULTILINE)
_BY_SUFFIX = {
    suffix: name
    for name, suffixes in {
        "jsonl": ".jsonl .ndjson .jl",
        "json": ".json",
        "csv": ".csv",
        "tsv": ".tsv .tab",
        "markdown": ".md .markdown .mdx",
        "html": ".html .htm .xhtml",
        "warc": ".warc .wet",
        "parquet": ".parquet",
        "pdf": ".pdf",
        "docx": ".docx",
    }.items()
    for suffix in suffixes.split()
}
_BINARY = ("parquet", "pdf", "docx", "warc")
_NOT_DOCUMENTS = re.compile(
    r"\.(png|jpe?g|gif|webp|svg|ico|bmp|tiff?|mp[34]|wav|mov|webm|woff2?|ttf|css|js|pyc|crc|lock|md5|sha\d+|db)"
)
_CONTROL = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1b"))


def reader(name: str) -> ModuleType:
    """The format's module, imported on first use since some libraries are slow to load and some are optional."""
    return importlib.import_module(f"harvest.corpus.{_MODULES[name]}")


def is_path_list(path: str) -> bool:
    """Only its name makes a file a list of paths, so a data file is never taken for one."""
    return suffix_of(path) == ".paths"


def reason_to_ignore(source: Source) -> str | None:
    """Why this file, such as a picture beside a saved page, is no loss."""
    if is_path_list(source.path):
        return "list of paths inside a folder"
    if source.options.format in (None, PATH_LIST) and _NOT_DOCUMENTS.fullmatch(suffix_of(source.path)):
        return "file that is not a document"
    return None if source.head else "empty file"


def recognise(source: Source) -> str:
    head = source.head
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise HarvestError("it is in UTF-16; save it as UTF-8")
    if source.options.format in _MODULES:
        return source.options.format
    suffix = suffix_of(source.path)
    named = _BY_SUFFIX.get(suffix)
    if match := _SIGNATURES.match(head):
        return str(match.lastgroup)
    if named in _BINARY:
        return named
    if head.startswith(b"PK\x03\x04") or head[257:262] == b"ustar":
        raise HarvestError("it is an archive or an office file other than DOCX; unpack it, or save it as text or CSV")
    if len(head) - len(head.translate(None, _CONTROL)) > max(len(head) // 20, 8) and named != "jsonl":
        raise HarvestError("it is neither UTF-8 text nor a format that Harvest reads")
    if named in ("json", "jsonl") or (named is None and _JSON.match(head)):
        return _json_kind(head, named)
    if named is None and (suffix == ".xml" or head.startswith((b"<?xml", b"{\\rtf"))):
        raise HarvestError("it is markup of a kind that Harvest does not read; try --format html, or save it as text")
    return named or "text"


def _json_kind(head: bytes, named: str | None) -> str:
    """Names mislead here: C4 and Dolma call their JSON Lines files .json.gz."""
    first, _, rest = head.strip().partition(b"\n")
    if first.startswith(b"[") or first.strip() == b"{" or b"}\r{" in first:
        return "json"
    if named == "jsonl" or (rest and _JSON_LINE.match(first)):
        return "jsonl"
    return "json"
