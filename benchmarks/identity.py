"""Whether questions are right about who is who: ids, context, checks and two steps.

    python -m benchmarks.identity ids KB
    python -m benchmarks.identity context KB CORPUS
    python -m benchmarks.identity check KB QUESTIONS.jsonl
    python -m benchmarks.identity steps KB

Questions have a `task`, a `question` and an `answer` pattern.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks import corpora
from harvest.kb.folder import KnowledgeBase
from harvest.kb.tables import scan
from harvest.questions.answering import Answerer
from harvest.questions.context import LONGEST_CONTEXT
from harvest.questions.entities import full_name
from harvest.records import Entity, Fact
from harvest.relations.relation import THRESHOLD
from harvest.store.opening import open_store

SHORTEST_LEAD, SHORTEST_PARAGRAPH = 50, 200  # characters
LIFE = {"born_when": "{} was born in {}.", "born_where": "{} was born in {}.", "died_where": "{} died in {}."}
NOUNS = {
    "founder": "founder",
    "author": "author",
    "inventor": "inventor",
    "spouse": "spouse",
    "birth_place": "birthplace",
}
ONWARD = {
    "birth_place": "Where was {} born?",
    "birth_date": "When was {} born?",
    "death_date": "When did {} die?",
    "spouse": "Who is {} married to?",
}


def _rows(kb: Path, table: str, least: float = 0) -> Iterator[Any]:
    return (row for batch in scan(KnowledgeBase(kb).current(), table, least) for row in batch)


def _namesakes(kb: Path) -> list[list[Entity]]:
    groups = defaultdict(list)
    for entity in _rows(kb, "entities"):
        groups[entity.key].append(entity)
    return [group for group in groups.values() if len(group) > 1]


def _report(counts: Counter[str], total: int) -> None:
    for name, count in sorted(counts.items()):
        print(f"{name}: {count:,} of {total:,} ({count / max(total, 1):.3f})")


def ids(answerer: Answerer, args: argparse.Namespace) -> None:
    """Every entity that shares its name with another."""
    entities, counts = [entity for group in _namesakes(args.kb) for entity in group], Counter[str]()
    for entity in entities:
        question = f"Who is {entity.name}?"
        counts["asked about by id"] += answerer.ask(question, entity=entity.id).get("entity", {}).get("id") == entity.id
        counts["profile opened by id"] += answerer.profile(id=entity.id)["entity"]["id"] == entity.id
        if entity.qualifier:
            reply = answerer.ask(f"Who is {full_name(entity)}?")
            counts["(with a qualifier)"] += 1
            counts["opened by name and qualifier"] += reply.get("entity", {}).get("id") == entity.id
    _report(counts, len(entities))


def paragraphs(args: argparse.Namespace) -> Iterator[tuple[Entity, str]]:
    """For each page whose name has a qualified title, a random paragraph other than the first, if it has namesakes."""
    groups = (group for group in _namesakes(args.kb) if any(each.qualifier and each.has_page for each in group))
    pages = {full_name(entity): entity for group in groups for entity in group if entity.has_page}
    titles = pa.array(list(pages), pa.string())
    for batch in (batch for task in corpora.tasks_of([str(args.data)]) for batch in task):
        for page in batch.filter(pc.is_in(batch["title"], titles)).select(["title", "text"]).to_pylist():
            _, *later = [part for part in page["text"].split("\n") if len(part) > SHORTEST_LEAD] or [""]
            if later := [part for part in later if len(part) >= SHORTEST_PARAGRAPH]:
                yield pages[page["title"]], random.Random(f"{args.seed}{page['title']}").choice(later)[:LONGEST_CONTEXT]


def context(answerer: Answerer, args: argparse.Namespace) -> None:
    """Pages with a plain title are counted apart: they show what context costs where the likeliest bearer is meant."""
    cases = list(paragraphs(args))
    for is_qualified in (True, False):
        chosen, counts = [case for case in cases if bool(case[0].qualifier) == is_qualified], Counter[str]()
        chosen = random.Random(args.seed).sample(chosen, min(args.size, len(chosen)))
        for entity, paragraph in chosen:
            for name, text in (("with context", paragraph), ("without", None)):
                reply = answerer.ask(f"Tell me about {entity.name}", context=text)
                counts[name] += reply.get("entity", {}).get("id") == entity.id
        print("# qualified titles" if is_qualified else "# plain titles")
        _report(counts, len(chosen))


def claims(args: argparse.Namespace) -> Iterator[tuple[str, bool]]:
    """Each gold answer as a sentence, and again with another question's answer that its pattern does not accept."""
    rng, tasks = random.Random(args.seed), defaultdict(list)
    for row in map(orjson.loads, args.data.read_bytes().splitlines()):
        if (task := row["task"].partition(".")[0]) in LIFE:
            name = re.sub(r"^\w+ \w+ | \w+\?$", "", row["question"])
            first = re.sub(r"\\(.)", r"\1", re.split(r"(?<!\\)[|)]", row["answer"].removeprefix(r"(?<!\w)("))[0])
            tasks[task].append((name, first, row["answer"]))
    for task, rows in tasks.items():
        for name, answer, pattern in rows:
            yield LIFE[task].format(name, answer), True
            others = (rng.choice(rows)[1] for _ in rows)
            yield LIFE[task].format(name, next(other for other in others if not re.search(pattern, other))), False


def check(answerer: Answerer, args: argparse.Namespace) -> None:
    """A sentence in which no claim is found counts as unknown."""
    from harvest.workbench import checking

    counts = Counter[tuple[str, bool]]()
    for sentence, is_true in claims(args):
        found = [
            c for c in checking.check(answerer, sentence)["claims"] if c["relation"].startswith(("birth", "death"))
        ]
        counts[found[0]["verdict"] if found else "unread", is_true] += 1
    for verdict, is_right in (("supported", True), ("contradicted", False)):
        given = counts[verdict, True] + counts[verdict, False]
        print(f"{verdict}: precision {counts[verdict, is_right] / max(given, 1):.3f} of {given:,}")
    decided = sum(count for (verdict, _), count in counts.items() if verdict in ("supported", "contradicted"))
    _report(Counter(decided=decided, unread=counts["unread", True] + counts["unread", False]), counts.total())


def steps(answerer: Answerer, args: argparse.Namespace) -> None:
    """Right is the object of any listed fact at the end of any edge of the first step's kind."""
    edges: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in _rows(args.kb, "facts", THRESHOLD):
        if fact.relation in NOUNS or fact.relation in ONWARD:
            edges[fact.entity, fact.relation].append(fact._replace(evidence=()))
    entities = {entity.id: entity for entity in _rows(args.kb, "entities")}
    cases = []
    for (entity, first), facts in edges.items():
        for second in ONWARD if first in NOUNS else ():
            ends = [end.object for fact in facts for end in edges.get((fact.object_entity or "", second), ())]
            if ends and first != second:
                cases.append((ONWARD[second].format(f"the {NOUNS[first]} of {full_name(entities[entity])}"), ends))
    sample, counts = random.Random(args.seed).sample(sorted(cases), min(args.size, len(cases))), Counter[str]()
    for question, ends in sample:
        answers = answerer.ask(question)["answers"]
        is_right = bool(answers) and any(end in answers[0]["text"] for end in ends)
        counts["right" if is_right else "wrong" if answers else "unanswered"] += 1
        if not is_right:
            print(question, ends[:2], [answer["text"] for answer in answers[:1]])
    _report(counts, len(sample))


def main() -> None:
    measures = {measure.__name__: measure for measure in (ids, context, check, steps)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("kb", type=Path)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=int, default=100)
    args = parser.parse_args()
    measures[args.measure](Answerer(open_store(args.kb)), args)


if __name__ == "__main__":
    main()
