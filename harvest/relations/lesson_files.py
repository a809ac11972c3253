"""Write a lesson as the files that `read_lesson` reads."""

import csv
import io
import json
import re
from collections.abc import Iterator

from harvest.relations import verdicts
from harvest.relations.lesson import SETTINGS, Lesson
from harvest.relations.match_labels import labels_text
from harvest.relations.seed_tables import ALTERNATIVE


def plain(text: str) -> str:
    """Without what a seed file, or a spreadsheet that opens it, would read as more than text."""
    return re.sub(r"^[\s=+@#-]+", "", text.replace(ALTERNATIVE, " "))


def _seed_rows(lesson: Lesson) -> Iterator[tuple[str, ...]]:
    yield "subject", "answer", "wrong"
    for seed in lesson.seeds:
        for answers, wrong in ((seed.answers, "no"), (seed.wrong, "yes")):
            if answers:
                yield seed.subject, ALTERNATIVE.join(answers), wrong


def lesson_files(lesson: Lesson, remark: str, is_taught: bool = True) -> dict[str, str]:
    """Each file's content, by name. The seed file opens with the `remark`. A shipped relation has no verdicts."""
    given = {name: getattr(lesson, name, None) for name in SETTINGS} | dict(lesson.declared)
    settings = {name: value for name, value in given.items() if value is not None}
    seeds = io.StringIO()
    csv.writer(seeds, lineterminator="\n").writerows([(remark,), *_seed_rows(lesson)])
    contents = {
        ".csv": seeds.getvalue(),
        ".toml": "".join(f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in settings.items()),
        **({".labels": labels_text(lesson.labels)} if lesson.labels else {}),
        **({verdicts.SUFFIX: verdicts.verdicts_text(lesson.verdicts)} if is_taught else {}),
    }
    return {lesson.name + suffix: content for suffix, content in contents.items()}
