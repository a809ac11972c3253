"""Moved to `harvest.facts.forms`."""

from harvest.facts.forms import *  # noqa: F403
