"""The matching stage."""

from harvest.spark.extract import match_batches as match_batches
from harvest.spark.extract import write_matches as write_matches
