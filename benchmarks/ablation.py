"""Score a knowledge base with fewer seeds and with less text.

For each variant the corpus is harvested and served on the loopback address, and the scorer is run with {url} and {kb}
filled in. Only the relations of --seeds are learned anew.
"""

import argparse
import shlex
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corpora import tasks_of, thin, write_json_lines
from benchmarks.servers import service
from benchmarks.timing import HARVEST, run_command


@dataclass(frozen=True)
class Variant:
    seeds: int | None = None  # rows kept of each seed file
    share: float = 1  # of the documents


VARIANTS = {
    "default": Variant(),
    **{f"{count}-seeds": Variant(seeds=count) for count in (20, 10, 5)},
    "half-corpus": Variant(share=0.5),
    "quarter-corpus": Variant(share=0.25),
}


def fewer_seeds(source: Path, count: int, folder: Path) -> Path:
    shutil.copytree(source, folder, copy_function=shutil.copyfile)
    folder.chmod(0o700)
    if not (files := list(folder.glob("*.csv"))):
        sys.exit(f"To vary the number of seeds, {source} must hold CSV files with a header and a seed on each line.")
    for path in files:
        path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[: 1 + count]))
    return folder


def smaller_corpus(corpus: list[str], share: float, folder: Path) -> Path:
    folder.mkdir()
    for number, task in enumerate(tasks_of(corpus)):
        write_json_lines(thin(task, share, number), folder / f"{number}.jsonl.zst")
    return folder


def score(variant: Variant, args: argparse.Namespace, folder: Path) -> None:
    corpus = args.corpus if variant.share == 1 else [smaller_corpus(args.corpus, variant.share, folder / "corpus")]
    seeds = [
        fewer_seeds(source, variant.seeds, folder / f"seeds-{number}") if variant.seeds else source
        for number, source in enumerate(args.seeds)
    ]
    options = *(f"--seeds={path}" for path in seeds), "--master", args.master, "--keep-going"
    print(run_command(*HARVEST, "run", *corpus, *args.whole, "--out", folder / "kb", *options).output)
    with service(folder / "kb") as (_, url):
        words = (word.replace("{url}", url).replace("{kb}", str(folder / "kb")) for word in shlex.split(args.scorer))
        print(run_command(*words).output, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.ablation", description=__doc__)
    parser.add_argument("corpus", nargs="+", metavar="CORPUS")
    parser.add_argument("--seeds", type=Path, action="append", required=True, metavar="FOLDER")
    parser.add_argument("--scorer", required=True, metavar="COMMAND", help="such as 'score.py questions {url}'")
    parser.add_argument("--whole", nargs="+", default=[], metavar="CORPUS", help="more text, which is never thinned")
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--master", default="local[*]")
    args = parser.parse_args()
    for name in args.variants:
        print(f"## {name}\n", flush=True)
        with tempfile.TemporaryDirectory(prefix="harvest-ablation-") as folder:
            score(VARIANTS[name], args, Path(folder))


if __name__ == "__main__":
    main()
