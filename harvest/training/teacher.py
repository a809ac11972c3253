"""Label the openings of a corpus's documents with a spaCy model, as training data for the chunker.

    python -m harvest.training.teacher CORPUS_FILE... --out FOLDER

The teacher's whole analysis is kept, so that the chunk labels can be derived anew without running it again.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa
import spacy
from spacy.tokens import DocBin

ATTRIBUTES = ["ORTH", "SPACY", "TAG", "POS", "DEP", "HEAD", "ENT_IOB", "ENT_TYPE"]


def openings(path: Path, characters: int) -> Iterator[str]:
    """The first paragraphs of each document of a JSON Lines file: that is where most facts are stated."""
    for line in pa.input_stream(path).read().splitlines():
        room = characters
        for paragraph in json.loads(line)["text"].split("\n"):
            if room > 0 and len(paragraph) > 40:
                yield " ".join(paragraph.split())
                room -= len(paragraph)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--model", default="en_core_web_lg")
    parser.add_argument("--characters", type=int, default=1200, help="how much of each document to label")
    parser.add_argument("--paragraphs", type=int, default=20_000, help="the most paragraphs to take from a file")
    args = parser.parse_args()
    nlp = spacy.load(args.model, exclude=["lemmatizer"])
    args.out.mkdir(parents=True, exist_ok=True)
    for path in args.files:
        docs = nlp.pipe(islice(openings(path, args.characters), args.paragraphs), batch_size=64)
        DocBin(ATTRIBUTES, docs=docs).to_disk(args.out / f"{path.name.split('.')[0]}.spacy")
        print("labelled", path.name, flush=True)


if __name__ == "__main__":
    main()
