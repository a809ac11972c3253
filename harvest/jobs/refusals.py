"""Requests that are well formed but cannot be met. The service gives each kind its own status."""

from harvest.errors import HarvestError


class Missing(HarvestError):
    """There is no such thing."""


class Conflict(HarvestError):
    """The thing is not in a state that allows it."""


class Full(HarvestError):
    """A stated limit has been reached."""
