"""The harvest command."""
