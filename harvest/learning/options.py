"""The choices that a user has about learning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LearningOptions:
    """`rounds` of bootstrapping follow the first. `background` random documents show what is not the relation."""

    rounds: int = 1
    background: int = 6000
