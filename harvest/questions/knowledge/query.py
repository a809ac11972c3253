"""Rows count here from the confidence that an answer needs, which is lower than that for listing a fact."""

from functools import partial

from harvest.relations.relation import LEAST_ANSWER
from harvest.store.protocol import FactQuery

query = partial(FactQuery, least_confidence=LEAST_ANSWER)
