"""The user's own table of synonyms: each line holds the terms that mean the same, parted by tabs."""

import csv
from pathlib import Path

from harvest.errors import HarvestError
from harvest.facts.names import term_key

NOTE = "synonyms.txt"
HEADER = "# Harvest synonyms, format 1"
LARGEST_TABLE, MOST_SYNONYMS = 5_000_000, 50  # bytes; terms in one line


def read_synonyms(path: Path) -> str:
    """The note for a file of comma-separated or tab-separated terms."""
    if path.stat().st_size > LARGEST_TABLE:
        raise HarvestError(f"{path} is larger than {LARGEST_TABLE // 1_000_000} MB, the most for a table of synonyms.")
    try:
        text = path.read_text("utf-8-sig")
        reader = csv.reader(text.splitlines(), delimiter="\t" if "\t" in text else ",", skipinitialspace=True)
        rows = [[" ".join(term.split()) for term in row if term_key(term)] for row in reader]
    except (UnicodeDecodeError, csv.Error) as error:
        raise HarvestError(f"{path} is not a CSV or TSV file in UTF-8: {error}.") from error
    lines = [HEADER]
    for number, terms in enumerate(rows, 1):
        if terms and not terms[0].startswith("#"):
            if not 2 <= len(terms) <= MOST_SYNONYMS:
                raise HarvestError(f"{path}, line {number}: a line holds 2 to {MOST_SYNONYMS} terms, not {len(terms)}.")
            lines.append("\t".join(terms))
    return "\n".join(lines) + "\n"


def parse_synonyms(note: str | None) -> dict[str, list[str]]:
    """For each key, the keys of its synonyms and itself."""
    header, *lines = (note or HEADER).splitlines()
    if header != HEADER:
        raise HarvestError(f"{NOTE} must start with the line `{HEADER}`. `harvest synonyms` writes it.")
    table: dict[str, list[str]] = {}
    for line in lines:
        keys = list(filter(None, map(term_key, line.split("\t"))))
        for key in keys:
            table.setdefault(key, []).extend(keys)
    return table
