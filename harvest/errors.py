"""The exceptions that users are meant to read."""

from collections.abc import Iterable

MOST_NEAR = 8


class HarvestError(Exception):
    """Bad input or a bad environment. The message names the cause and, where there is one, the fix."""


class NothingMatches(HarvestError):
    """A correction that would change nothing. `near` is what may have been meant."""

    def __init__(self, reason: str, near: Iterable[str] = ()) -> None:
        self.reason, self.near = reason, list(dict.fromkeys(near))[:MOST_NEAR]
        offer = f" Near matches: {'; '.join(self.near)}." if self.near else ""
        super().__init__(f"{reason}{offer} To keep the correction for text to come, pass --force.")
