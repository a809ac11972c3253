"""Teach a relation by judging the matches that its learner is least sure of."""

from harvest.teaching.opening import teach
from harvest.teaching.teacher import Teacher

__all__ = ["Teacher", "teach"]
