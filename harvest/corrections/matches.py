"""Leave corrected matches out of a run's facts, so that counts, confidences and rival answers come out exactly."""

import pyarrow as pa

from harvest.corrections.sieve import MATCH_COLUMNS, Sieve


def sift_matches(matches: pa.Table, sieve: Sieve) -> pa.Table:
    if not sieve:
        return matches
    rows = zip(*(matches[name].to_numpy().tolist() for name in MATCH_COLUMNS), strict=True)
    kept = [sieve.keeps_match(dict(zip(MATCH_COLUMNS, row, strict=True))) for row in rows]
    return matches.filter(pa.array(kept, pa.bool_()))
