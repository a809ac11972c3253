"""The optional kinds of knowledge that a run builds on request."""

EXTRAS = CONCEPTS, TRIPLES = "concepts", "triples"
