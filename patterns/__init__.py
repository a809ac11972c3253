"""The shipped relations, one folder each."""
