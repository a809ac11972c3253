"""The choices that a user has about learning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LearningOptions:
    """`rounds` of bootstrapping follow the first. `background` documents supply negatives and new seeds.

    `generalise` and `filter` switch off pattern alignment and the model over pairs, to show what each adds.
    """

    rounds: int = 1
    background: int = 6000
    generalise: bool = True
    filter: bool = True
