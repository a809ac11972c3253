"""Seeds to scored patterns."""
