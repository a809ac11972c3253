"""Knowledge built on facts: the taxonomy, concepts and triples."""
