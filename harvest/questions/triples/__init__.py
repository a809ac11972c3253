"""Questions that the triples answer."""
