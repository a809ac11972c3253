"""What is built on top of facts: the taxonomy, concept clusters and subject-verb-object triples."""
