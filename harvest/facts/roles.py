"""Moved to `harvest.facts.offices`."""

from harvest.facts.offices import *  # noqa: F403
