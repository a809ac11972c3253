"""Symbols to matches: one automaton pass, then each relation's pairing model."""
