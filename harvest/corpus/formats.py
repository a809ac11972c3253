"""The formats, and how a file's name and first bytes tell which one it is."""

import importlib
import re
from functools import cache
from posixpath import basename, splitext
from types import ModuleType
from typing import NamedTuple

from harvest.corpus.fields import Unsuited, has_sentences
from harvest.corpus.source import Source, suffix_of
from harvest.errors import HarvestError

NOT_A_DOCUMENT = "file that is not a document"
JUDGED_BYTES = 4096  # to tell text from binary data


class Format(NamedTuple):
    """The module has `read(source)`, which yields documents."""

    module: str
    suffixes: str = ""
    is_text: bool = True  # the others are binary, or declare their own encoding
    splits: tuple[str | None, ...] = ()  # the compressions under which a piece of a file can be read alone


# Positions are lost in a piece of bzip2, so its records need ids of their own.
_FORMATS = {
    "jsonl": Format("json_lines", ".jsonl .ndjson .jl", splits=(None,)),
    "json": Format("json_values", ".json"),
    "parquet": Format("parquet", ".parquet", False, (None,)),
    "arrow": Format("arrow", ".arrow .arrows .feather", False),
    "csv": Format("delimited", ".csv"),
    "tsv": Format("delimited", ".tsv .tab"),
    "xlsx": Format("xlsx", ".xlsx .xlsm .xltx", False),
    "text": Format("plain", ".txt .text", splits=(None, "bzip2")),
    "markdown": Format("markdown", ".md .markdown .mdx"),
    "html": Format("html", ".html .htm .xhtml", False),
    "warc": Format("warc", ".warc", False),
    "wet": Format("warc", ".wet", False),
    "mediawiki": Format("mediawiki", splits=(None, "bzip2")),
    "wikiextractor": Format("wikiextractor", splits=(None, "bzip2")),
    "pubmed": Format("articles", "", False),
    "jats": Format("articles", ".nxml", False),
    "pdf": Format("pdf", ".pdf", False),
    "docx": Format("docx", ".docx .docm .dotx", False),
    "pptx": Format("pptx", ".pptx .pptm .ppsx", False),
    "odt": Format("odt", ".odt .ott", False),
    "epub": Format("epub", ".epub", False),
    "eml": Format("mail", ".eml", False),
    "mbox": Format("mail", ".mbox .mbx", False),
    "zip": Format("archives", ".zip", False, (None,)),
    "tar": Format("archives", ".tar .tgz .tbz2 .txz", False),
}
PATH_LIST = "paths"
FORMATS = (*_FORMATS, PATH_LIST)
WITH_FIELDS = ("jsonl", "json", "parquet", "arrow", "csv", "tsv", "xlsx")
_BY_SUFFIX = {suffix: name for name, format_ in _FORMATS.items() for suffix in format_.suffixes.split()}
_PACKAGES = ("docx", "xlsx", "pptx", "odt", "epub")

_BINARY_SIGNATURES = re.compile(
    rb"(?P<parquet>PAR1[\0-\x1f])|(?P<arrow>ARROW1\0|\xff{4}..[\0-\x0f]\0)|(?P<pdf>%PDF-\d)|(?P<warc>WARC/[01]\.\d)"
    rb"|(?P<zip>PK(?:\x03\x04|\x05\x06))|(?P<tar>.{257}ustar[ \0])",
    re.DOTALL,
)
_PACKAGE_SIGNATURES = re.compile(
    rb"mimetype.{0,100}?application/(?:(?P<epub>epub)|(?P<odt>vnd.oasis.opendocument.text))"
    rb"|(?=\[Content_Types]|_rels/|docProps/|word/|xl/|ppt/).*?(?:(?P<docx>word/)|(?P<xlsx>xl/)|(?P<pptx>ppt/))",
    re.DOTALL,
)
_HEADER = rb"[!-9;-~]++:.*+\n(?:[ \t].*+\n)*+"
_TEXT_SIGNATURES = re.compile(
    rb"(?P<mbox>From \S+ .*\d\d:\d\d.*\n[!-9;-~]+:)"
    rb"|(?P<eml>(?:%b)*?(?i:message-id|mime-version|received|content-transfer-encoding): )"
    rb"|\s*(?:(?P<wikiextractor><doc id=)"
    rb"|(?:<\?[^>]*>\s*|<!--(?s:.){0,2000}?-->\s*){0,6}+(?:(?P<mediawiki><(?:!DOCTYPE )?mediawiki\b)"
    rb"|(?P<pubmed><(?:!DOCTYPE )?Pubmed(?:Book)?Article)"
    rb"|(?P<jats><(?:!DOCTYPE )?pmc-articleset|<!DOCTYPE article\b|<article\b[^>]*>\s*<(?:front|processing-meta)\b)"
    rb"|(?P<html>(?i:<!doctype html|<html|<head|<body)\b)))" % _HEADER
)
_JSON = re.compile(rb'\s*(?:\{\s*"|\[\s*[{"\]])')
_JSON_LINE = re.compile(rb"^[ \t]*\{.*\}[ \t\r]*$", re.MULTILINE)
_TAG = re.compile(rb"<[^<>]*+>")
_CONTROL = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1b"))

_NOT_DOCUMENTS = re.compile(
    r"\.(png|jpe?g|gif|webp|svg|ico|bmp|tiff?|heic|[ew]mf|mp[34]|m4[av]|wav|mov|avi|mkv|webm|woff2?|[ot]tf"
    r"|css|js|py|pyc|ipynb|sh|bat|ps1|exe|dll|jar|ini|cfg|toml|ya?ml|lnk|url|webloc|ics|vcf|p7s|asc|sig"
    r"|crc|lock|tmp|bak|swp|md5|sha\d+|db|msf|cdxj?)"
)
_HOUSEKEEPING = re.compile(
    r"~\$.*|.*~|_success|_(common_)?metadata|.*:zone\.identifier|(md5|sha\d+)sums(\.txt)?"
    r"|(dataset_infos?|dataset_dict|state|package|package-lock)\.json"
)
# Documents that Harvest cannot read are a loss, so they are reported with a way out.
_UNREAD = {
    suffix: advice
    for suffixes, advice in {
        ".doc .rtf .pages .wpd": "save it as DOCX",
        ".xls .xlsb .ods .numbers": "save it as XLSX or CSV",
        ".ppt .odp .key": "save it as PPTX",
        ".msg .pst .ost .emlx .olm": "export it as EML or mbox",
        ".mobi .azw3 .djvu .ps .xps": "convert it to EPUB or PDF",
        ".7z .rar .lz4 .br": "unpack it",
        ".orc .avro": "save it as Parquet",
    }.items()
    for suffix in suffixes.split()
}


@cache
def reader(name: str) -> ModuleType:
    """The format's module, imported on first use since some libraries are slow to load and some are optional."""
    return importlib.import_module(f"harvest.corpus.{_FORMATS[name].module}")


def is_path_list(path: str) -> bool:
    """Only its name makes a file a list of paths, so a data file is never taken for one."""
    return suffix_of(path) == ".paths"


def may_split(path: str) -> bool:
    """Whether pieces of this file may be readable alone, judged by its name so that planning opens no file."""
    stored, named = splitext(path.lower())[1], _BY_SUFFIX.get(suffix_of(path))
    if stored != suffix_of(path):
        return stored == ".bz2" and named in (None, "text")
    return named in (None, "json") or bool(_FORMATS[named].splits)


def can_split(name: str, source: Source) -> bool:
    return source.codec in _FORMATS[name].splits and source.has_positions


def reason_to_ignore(source: Source) -> str | None:
    """Why this file, such as a picture beside a saved page, is no loss."""
    suffix = suffix_of(source.path)
    if is_path_list(source.path):
        return "list of paths inside a folder"
    if _HOUSEKEEPING.fullmatch(basename(source.path).lower()):
        return NOT_A_DOCUMENT
    if source.options.format in (None, PATH_LIST) and _NOT_DOCUMENTS.fullmatch(suffix):
        return NOT_A_DOCUMENT
    if not source.head:
        return "empty file"
    if source.options.format or not suffix[1:2].isalpha() or suffix in _BY_SUFFIX or suffix in _UNREAD:
        return None
    return NOT_A_DOCUMENT if not _BINARY_SIGNATURES.match(source.head) and _is_binary(source.as_text().head) else None


def recognise(source: Source) -> tuple[str, Source]:
    """The file's format, and the source as that format's reader takes it: text formats are given UTF-8."""
    name = source.options.format
    signature = _BINARY_SIGNATURES.match(source.head)
    if name not in _FORMATS or (signature and signature.lastgroup in ("zip", "tar") and name not in _PACKAGES):
        name = _format_of(source, signature and signature.lastgroup)  # `--format` is then that of the members
    return name, source.as_text() if _FORMATS[name].is_text else source


def _format_of(source: Source, signature: str | None) -> str:
    suffix = suffix_of(source.path)
    named = _BY_SUFFIX.get(suffix)
    if signature == "zip" and (package := _PACKAGE_SIGNATURES.match(source.head, 30)) and named not in _PACKAGES:
        return str(package.lastgroup)
    if signature == "zip" and named in _PACKAGES:
        return named
    if signature and suffix not in _UNREAD:
        return signature
    head = source.as_text().head
    if match := _TEXT_SIGNATURES.match(head):
        return str(match.lastgroup)
    if advice := _UNREAD.get(".rtf" if head.startswith(b"{\\rtf") else suffix):
        raise HarvestError(f"Harvest does not read this kind of file; {advice}")
    if named and not _FORMATS[named].is_text:
        return named
    if _is_binary(head) and (named != "jsonl" or b"\0" in head[:2]):
        raise HarvestError("it is neither UTF-8 text nor a format that Harvest reads; if it is text, give --encoding")
    if named in ("json", "jsonl") or (named in (None, "text") and _JSON.match(head)):
        return _json_kind(head, named)
    if named in (None, "text") and (suffix == ".xml" or head.startswith(b"<?xml")):
        advice = "it is markup of a kind that Harvest does not read; try --format html, or save it as text"
        raise Unsuited(advice, has_sentences(_TAG.sub(b"<>", head)))
    return named or "text"


def _is_binary(head: bytes) -> bool:
    start = head[:JUDGED_BYTES]
    return len(start) - len(start.translate(None, _CONTROL)) > max(len(start) // 20, 8)


def _json_kind(head: bytes, named: str | None) -> str:
    """Names mislead here: C4 and Dolma call their JSON Lines files .json.gz."""
    first, _, rest = head.strip().partition(b"\n")
    if first.startswith(b"[") or first.strip() == b"{" or b"}\r{" in first:
        return "json"
    if named == "jsonl" or (rest and _JSON_LINE.match(first)):
        return "jsonl"
    return "json"
