"""Leave corrected matches out of a run's facts."""

import pyarrow as pa

from harvest.corrections.sieve import Sieve


def sift_matches(matches: pa.Table, sieve: Sieve) -> pa.Table:
    return sieve.table(matches)
