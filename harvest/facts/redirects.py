"""A wiki's redirects, as matches of the relation `alias`."""

import pyarrow as pa
import pyarrow.compute as pc

from harvest.matching.matches import MATCHES
from harvest.text.analysis import QUALIFIER

ALIAS, REDIRECT = "alias", "redirect"  # the relation and the pattern
REDIRECT_CONFIDENCE = 0.85  # some redirects lead to a broader subject, not to another name for the same one


def redirect_matches(documents: pa.RecordBatch) -> pa.RecordBatch:
    redirects = documents.filter(pc.field("redirect").is_valid() & pc.field("title").is_valid())
    qualifiers = pc.struct_field(pc.extract_regex(redirects["redirect"], QUALIFIER), 0).fill_null("").to_pylist()
    targets = pc.replace_substring_regex(redirects["redirect"], QUALIFIER, "").to_pylist()
    rows = []
    for row, target, qualifier in zip(redirects.to_pylist(), targets, qualifiers, strict=True):
        if "#" not in target:  # a section is part of a page's subject, not the subject
            alias, sentence = row["title"], f"{row['title']} redirects to {target}"
            rows.append(
                {
                    "relation": ALIAS,
                    "subject": target,
                    "qualifier": qualifier,
                    "mention": target,
                    "object": alias,
                    "phrase": alias,
                }
                | {
                    "head": "",
                    "subject_kind": "name",
                    "object_kind": "name",
                    "way": "title",
                    "pattern": REDIRECT,
                    "sentence": sentence,
                }
                | {
                    "subject_start": len(sentence) - len(target),
                    "subject_end": len(sentence),
                    "object_start": 0,
                    "object_end": len(alias),
                }
                | {
                    "position": 0,
                    "confidence": REDIRECT_CONFIDENCE,
                    "document": row["id"],
                    "title": alias,
                    "url": row["url"],
                    "date": row["date"],
                    **{name: row[name] for name in ("place", "fields", "digest", "file")},
                }
            )
    return pa.RecordBatch.from_pylist(rows, MATCHES)
