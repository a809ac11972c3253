"""A posting is one number: 40 bits that stand for a term, and the 24-bit rank of a row that has the term.

A sorted array of postings is an index. The rows of one term lie together in it, in the order of their table.
"""

from xxhash import xxh3_64_intdigest

RANK_BITS, LETTER_BITS, LETTERS = 24, 5, 8
TERM_BITS = LETTER_BITS * LETTERS
RANKS, LAST_TERM = 1 << RANK_BITS, (1 << TERM_BITS) - 1
# The code of each byte in a word. Bytes may share one, since every row that is found is checked.
CODES = bytes(byte - 96 if 97 <= byte <= 122 else 27 + byte % 5 for byte in range(256))


def term_range(term: str) -> tuple[int, int]:
    """The first and the last number that stand for a term, which are the same."""
    number = xxh3_64_intdigest(term.encode(errors="surrogatepass")) >> RANK_BITS
    return number, number


def word_range(word: str, is_whole: bool) -> tuple[int, int]:
    """A word stands for its first letters, so that the words with one start lie together too."""
    letters, start = word.encode(errors="surrogatepass")[:LETTERS].translate(CODES), 0
    for letter in letters.ljust(LETTERS, b"\0"):
        start = start << LETTER_BITS | letter
    return start, start + (1 << LETTER_BITS * (0 if is_whole else LETTERS - len(letters))) - 1
