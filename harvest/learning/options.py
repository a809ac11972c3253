"""The choices that a user has about learning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LearningOptions:
    """`background` random documents show what is not the relation."""

    background: int = 6000
