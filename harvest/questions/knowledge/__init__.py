"""Questions put to the taxonomy, the concepts and the triples."""
