"""How knowledge is kept: as rows of the facts' shape, under relation names and keys that no fact can have.

relation         entity         object_key     also
~kind.of         ~kind          ~its class
~kind.size       ~class                        `support` is the number of members
~verb.BASE       ~subject       ~object        `phrase` is the predicate, and `value` the kinds of both
~teach.verb      ~predicate                    `object` is JSON
~concept.member  ~term          ~concept's id  `confidence` is the cosine
~concept.about   ~concept's id                 `object` is JSON
~concept.similar ~term                         `object` is JSON
~concept.is_a    ~term          ~class         inferred

Every name stands in `subject`, `object` or `evidence`, which is where corrections look for one that is to be forgotten.
"""

from harvest.facts.names import term_key as term_key

FORMAT = 1
KIND_OF, CLASS_SIZE = "~kind.of", "~kind.size"
MEMBER, CONCEPT, SIMILAR, INFERRED = "~concept.member", "~concept.about", "~concept.similar", "~concept.is_a"
VERB, SUGGESTED = "~verb.", "~teach.verb"
MARK = "~"  # sorts after the letters of a relation's name
STANDS_FOR = ("stand", "for")  # the predicate of an abbreviation
EXTRAS = CONCEPTS, TRIPLES = "concepts", "triples"


def marked(keys: list[str]) -> list[str]:
    return [MARK + key for key in dict.fromkeys(keys)]
