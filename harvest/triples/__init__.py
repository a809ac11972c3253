"""Statements with any verb, and definitions of abbreviations, which are stored in the same shape."""
