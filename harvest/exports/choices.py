"""What can be exported, and how. Nothing slow is imported here, since the command's help needs it."""

from typing import Literal, TypeAlias, get_args

What: TypeAlias = Literal["facts", "entities", "triples", "taxonomy", "abbreviations", "table"]
Format: TypeAlias = Literal["jsonl", "csv", "parquet", "nt", "graphml", "neo4j"]
WHATS, FORMATS = get_args(What), get_args(Format)
