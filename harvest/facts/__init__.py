"""Matches to entities and facts."""
