"""The one exception that users are meant to read."""


class HarvestError(Exception):
    """Bad input or a bad environment. The message names the cause and, where there is one, the fix."""
