"""Runs, additions, moves, edits, corrections, undos, rollbacks and kills in any order lose no fact and return none.

HARVEST_TEST_STEPS sets the length of the history, and HARVEST_TEST_SEED picks another.
"""

import os
import random
import signal
import sys
from collections import Counter
from dataclasses import replace
from itertools import count, product

import pytest

from harvest.corrections.notation import make_correction
from harvest.kb.folder import KnowledgeBase
from harvest.store.corrected import fact_counts
from harvest.store.opening import open_store
from harvest.workbench.correcting import correct
from tests.safety.model import Correction, Document, File, Said, Version
from tests.safety.sites import LEADS, LED
from tests.safety.traces import files_with

STEPS, SEED = (int(os.environ.get(f"HARVEST_TEST_{name}", usual)) for name, usual in (("STEPS", 40), ("SEED", 1)))
STEMS = ["".join(parts).title() for parts in product(("bar", "den", "fel", "gor", "hal", "mor", "tav"), repeat=4)]
GIVEN = ("Anna", "Peter", "Maria", "Hugo", "Nora")
CHANGES = ("os.rename", "os.remove", "os.link", "os.mkdir", "os.rmdir")
MOST_FILES, MOST_DOCUMENTS, MOST_SAID, MOST_SOURCES = 6, 4, 4, 3


def killed(work, changes):
    """Do the work in a process that dies, with no clean-up, just before it changes files for the n-th time."""
    if child := os.fork():
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) in (0, -signal.SIGKILL)
        return
    counted, status = count(), 1
    sys.addaudithook(lambda event, _: event in CHANGES and next(counted) >= changes and signal.raise_signal(9))
    try:
        work()
        status = 0
    finally:
        os._exit(status)


class NotNow(Exception):
    pass


def only_if(condition):
    if not condition:
        raise NotNow
    return condition


class History:
    """Each step acts on the product and on the model alike. One that is not possible now raises."""

    def __init__(self, site, chance):
        self.site, self.chance, self.kb = site, chance, KnowledgeBase(site.kb)
        self.stems, self.numbers = iter(chance.sample(STEMS, len(STEMS))), count()
        self.disk, self.versions, self.corrections = {}, [], {}
        self.people, self.sources, self.was_undone = [], Counter(), set()

    def _pick(self, items):
        items = sorted(items)
        return self.chance.choice(items) if items else None

    def _person(self):
        if len(self.people) < 4 or self.chance.random() < 0.3:
            self.people.append(f"{self.chance.choice(GIVEN)} {next(self.stems)}")
        return self.chance.choice(self.people[-6:])

    def _said(self, firm):
        """Some facts have several sources, though fewer than a store keeps."""
        person, other, year = self._person(), self._person(), 1000 + next(self.numbers)
        if self.chance.random() < 0.3:
            firm, person = self._pick(pair for pair, n in self.sources.items() if n < MOST_SOURCES) or (firm, person)
        said = self.chance.choice(
            [
                Said(firm, "leader", person, LED, f"{firm} is led by {person} since {year}."),
                Said(firm, "leader", person, LEADS, f"{person} leads {firm} since {year}."),
                Said(firm, "owner", person, "", f"{firm} is owned by {person} since {year}."),
                Said(person, "spouse", other, "", f"{person} married {other} in {year}."),
            ]
        )
        pair = tuple(sorted(said[:3:2])) if said.relation == "spouse" else (firm, person)
        if said.subject == said.object or self.sources[pair] >= MOST_SOURCES:
            return self._said(f"{next(self.stems)} Films")
        self.sources[pair] += MOST_SOURCES if said.relation == "spouse" else 1
        return said

    def _document(self):
        firm = f"{next(self.stems)} Films"
        described = [Said(firm, "is_a", noun, "", f"{firm} is a {noun}.") for noun in ("studio", "publisher")]
        return Document(f"d{next(self.numbers)}", self.chance.random() < 0.25, (*described, self._said(firm)))

    def _save(self, path, file):
        self.disk[path] = file
        records = (
            {"text": "Nothing here."}
            | {file.text_field: " ".join([*(said.sentence for said in d.said), *["So it goes."] * d.edits])}
            | ({"id": d.key} if d.has_id else {})
            for d in file.documents
        )
        self.site.write(f"corpus/{path}", *records)

    def _new_path(self):
        return f"{self.chance.choice(('', 'a/', 'b/'))}f{next(self.numbers)}.jsonl"

    def write_file(self, text_field="text"):
        only_if(len(self.disk) < MOST_FILES)
        self._save(path := self._new_path(), File((self._document(), self._document()), text_field))
        return path

    def insert_line(self):
        file = self.disk[path := self._pick(self.disk)]
        documents = [self._document(), *file.documents][:MOST_DOCUMENTS]
        self._save(path, replace(file, documents=tuple(documents)))

    def edit_document(self):
        documents = list(self.disk[path := self._pick(self.disk)].documents)
        old = documents[at := self.chance.randrange(len(documents))]
        more = [self._said(old.said[0].subject)] if len(old.said) < MOST_SAID else []
        documents[at] = replace(old, said=(*old.said, *more), edits=old.edits + 1)
        self._save(path, replace(self.disk[path], documents=tuple(documents)))

    def move_file(self):
        old, new = self._pick(self.disk), self._new_path()
        (self.site.corpus / new).parent.mkdir(exist_ok=True)
        (self.site.corpus / old).rename(self.site.corpus / new)
        self.disk[new] = self.disk.pop(old)

    def delete_file(self):
        only_if(len(self.disk) > 1)
        (self.site.corpus / (path := self._pick(self.disk))).unlink()
        del self.disk[path]

    def _run(self, arguments, named, add, text_field=None, is_killed=False):
        current = self.versions[0] if self.versions else Version()
        is_taught = current.is_taught != (self.chance.random() < 0.2)
        if is_taught != current.is_taught:
            arguments += ["--patterns", self.site.patterns] if is_taught else ["--drop", "owner"]
        arguments += ["--add"] * add + ["--task-kb", 5] + ["--fresh"] * (self.chance.random() < 0.05)
        before = self.kb.published()[:1] if self.versions else []
        if is_killed:
            killed(lambda: self.site.run(*arguments), self.chance.randrange(90))
        else:
            self.site.run(*arguments)
        if self.kb.published()[:1] == before:
            assert is_killed
            return
        new = current.after(self.disk, named, add, text_field, is_taught, self.corrections)
        is_kept, has_erased = len(self.kb.published()) > 1, bool(new.forgotten() - current.forgotten())
        assert is_kept == (bool(before) and not has_erased) or (not is_kept and new.forgotten() & self.was_undone)
        self.versions = [new, current][: 1 + is_kept]
        for name in () if is_killed else new.forgotten():
            assert files_with(self.site.kb, name.split()[1]) == ["corrections.txt"]

    def run(self, is_killed=False):
        self._run([self.site.corpus], self.disk, add=False, is_killed=is_killed)

    def add_folder(self, is_killed=False):
        self._run([self.site.corpus], self.disk, add=True, is_killed=is_killed)

    def add_nothing(self):
        self._run([], [], add=True)

    def add_file(self):
        path = self.write_file(text_field := self.chance.choice(("text", "note")))
        self._run([self.site.corpus / path, "--text-field", text_field], [path], add=True, text_field=text_field)

    def kill(self):
        only_if(not self.site.url)  # the model knows one history, and a kill between publishing and loading makes two
        self.chance.choice((self.run, self.add_folder))(is_killed=True)

    def roll_back(self):
        only_if(not self.site.url or len(self.versions) == 2)
        for store in sorted({self.site.store, str(self.site.kb)}):
            self.site.harvest("rollback", store, status=len(self.versions) < 2)
        self.versions.reverse()

    def _correct(self, action, target, *arguments):
        only_if((line := Correction(action, target)) not in self.corrections)
        made = correct(open_store(self.site.store), make_correction(action, arguments or target))
        self.corrections[line] = [each["id"] for each in made["corrections"]]

    def _shown(self, relations=("is_a", "leader", "owner", "spouse")):
        shown = self.versions[0].shown(self.corrections)
        return only_if(self._pick(pair for pair in shown if pair[1].relation in relations))

    def reject(self):
        self._correct("reject", self._shown()[1][:3])

    def forget(self):
        self._correct("forget", (self._shown(("leader", "owner", "spouse"))[1].object,))

    def disable(self):
        only_if(Correction("disable", ("leader", LEADS)) not in self.versions[0].applied)
        self._correct("disable", ("leader", LEADS))

    def withdraw(self):
        """By the id that a reply shows. A file that was both moved and edited is added beside its old self."""
        pair = self._shown(["is_a"])
        only_if(all(version.found().count(pair) < 2 for version in self.versions))
        [fact] = [fact for fact in self.site.listed() if (fact["subject"], fact["object"]) == pair[1][:3:2]]
        self._correct("withdraw", (pair[0],), fact["evidence"][0]["document"])

    def undo(self):
        line = only_if(self._pick(self.corrections))
        self.was_undone.add(line.target[0])
        for each in self.corrections.pop(line):
            assert "Undone" in self.site.correct("undo", each)

    def check(self):
        def plain(subject, relation, answer):
            return (relation, *(sorted((subject, answer)) if relation == "spouse" else (subject, answer)))

        wanted = {(*plain(*said[:3]), said.sentence) for _, said in self.versions[0].shown(self.corrections)}
        for facts in (self.site.listed(), *([] if self.site.url else [self.site.exported()])):
            found = {
                (*plain(f["subject"], f["relation"], f["object"]), e["sentence"]) for f in facts for e in f["evidence"]
            }
            assert (sorted(wanted - found), sorted(found - wanted)) == ([], []), "lost, and returned"
        counted = Counter(fact["relation"] for fact in facts if fact["confidence"] >= 0.8)
        assert +Counter(fact_counts(open_store(self.site.store))) == counted


WEIGHTS = {
    **dict.fromkeys((History.write_file, History.insert_line, History.edit_document, History.move_file), 3),
    **dict.fromkeys((History.run, History.add_folder, History.add_file, History.kill, History.roll_back), 3),
    **dict.fromkeys((History.reject, History.forget, History.delete_file), 2),
    **dict.fromkeys((History.disable, History.add_nothing), 1),
    History.withdraw: 3,
    History.undo: 4,
}


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_no_fact_is_lost_and_none_returns(site):
    history, steps = History(site, chance := random.Random(SEED)), []
    history.write_file()
    history.run()
    while len(steps) < STEPS:
        [step] = chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
        try:
            step(history)
            steps.append(step.__name__)
            history.check()
        except NotNow:
            continue
        except Exception as error:
            error.add_note(f"In {step.__name__}, after {len(steps)} steps that ended with {', '.join(steps[-15:])}.")
            raise
    assert len(set(steps)) >= 10
