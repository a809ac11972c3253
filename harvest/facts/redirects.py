"""A wiki's redirects, as matches of the relation that gives other names."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import join
from harvest.facts.entities import with_trait
from harvest.matching.matches import MATCHES
from harvest.relations.relation import Relation
from harvest.text.analysis import QUALIFIER

REDIRECT = "redirect"  # in the place of a pattern
REDIRECT_CONFIDENCE = 0.85  # some redirects lead to a broader subject, not to another name for the same one
_SAME = {"head": "", "subject_kind": "name", "object_kind": "name", "way": "title", "pattern": REDIRECT}
_SAME_NUMBERS = {"object_start": 0, "position": 0, "confidence": REDIRECT_CONFIDENCE}


def redirect_matches(documents: pa.RecordBatch, relations: Sequence[Relation]) -> pa.RecordBatch:
    """A redirect to a section is left out: a section is part of a page's subject, not the subject."""
    naming, target = with_trait(relations, "names")[:1], pc.field("redirect")
    wanted = target.is_valid() & pc.field("title").is_valid() & ~pc.match_substring(target, "#")
    if not naming or documents["redirect"].null_count == len(documents) or not len(found := documents.filter(wanted)):
        return pa.RecordBatch.from_pylist([], MATCHES)
    subjects = pc.replace_substring_regex(found["redirect"], QUALIFIER, "")
    sentences = join(found["title"], " redirects to ", subjects)
    columns = {name: pa.repeat(value, len(found)) for name, value in (_SAME | _SAME_NUMBERS).items()}
    columns |= {name: found[name] for name in ("title", "url", "date", "place", "fields", "digest", "file")}
    columns |= dict.fromkeys(("subject", "mention"), subjects) | dict.fromkeys(("object", "phrase"), found["title"])
    columns |= {
        "relation": pa.repeat(naming[0], len(found)),
        "qualifier": pc.struct_field(pc.extract_regex(found["redirect"], QUALIFIER), 0).fill_null(""),
        "sentence": sentences,
        "subject_start": pc.subtract(pc.utf8_length(sentences), pc.utf8_length(subjects)),
        "subject_end": pc.utf8_length(sentences),
        "object_end": pc.utf8_length(found["title"]),
        "document": found["id"],
    }
    return pa.record_batch([columns.get(f.name, pa.nulls(len(found))).cast(f.type) for f in MATCHES], schema=MATCHES)
