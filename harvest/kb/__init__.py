"""The knowledge-base folder: immutable versions behind a pointer file."""
