"""However a knowledge base came about, its facts are those of one full run."""

import os
import shutil
import subprocess
import sys

import pytest

from benchmarks.faults import digest_of, fill_disk, kill_driver
from harvest.cli.demo import FILES
from harvest.cli.main import main
from harvest.corpus.tasks import OPENING_COST
from harvest.errors import HarvestError
from harvest.gate.rolling_back import roll_back
from harvest.kb.folder import KnowledgeBase
from harvest.spark import grouping, pipeline
from harvest.spark.workers import InProcess
from harvest.store.opening import open_store


def run(paths, out, **options):
    return pipeline.run(pipeline.Job(list(map(str, paths)), out, session=InProcess(), **options), index=False)


def spoil(path):
    """Reading the file would now show, though it looks unchanged."""
    status = path.stat()
    path.write_bytes(b"\0" * status.st_size)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_added_changed_and_removed_files(corpus, reference, tmp_path, monkeypatch):
    monkeypatch.setattr(grouping, "SMALLEST_BUCKET", 700)
    folder, kb = shutil.copytree(corpus, tmp_path / "corpus"), tmp_path / "kb"
    task_bytes = 2 * (max(path.stat().st_size for path in folder.iterdir()) + OPENING_COST)
    (folder / "7.jsonl").unlink()
    (folder / "6.jsonl").write_text('{"text": "Olga Tavlin is a Russian painter."}\n')
    (folder / "gone.jsonl").write_text('{"text": "Ivan Gorfel is a Russian sculptor."}\n')
    assert run([folder], kb, task_bytes=task_bytes)["reused"] == 0
    (folder / "gone.jsonl").unlink()
    for name in ("6.jsonl", "7.jsonl"):
        shutil.copy(corpus / name, folder)
    for number in range(6):  # two files make a task
        spoil(folder / f"{number}.jsonl")
    manifest = run([folder], kb, task_bytes=task_bytes)
    assert (manifest["reused"], manifest["read"]) == (6, KnowledgeBase(reference).current().manifest()["read"])
    assert digest_of(kb) == digest_of(reference)
    assert digest_of(kb, "entities") == digest_of(reference, "entities")


def test_add_keeps_inputs_and_taught_relations_and_new_patterns_read_everything(kb_copy, tmp_path):
    (more := tmp_path / "corpus.jsonl").write_text('{"text": "The Orlava flows into the Baltic Sea."}\n')
    before, after = KnowledgeBase(kb_copy).current().manifest(), run([more], kb_copy, add=True)
    assert (after["reused"], after["taught"]) == (1, ["mouth"])
    assert after["read"]["documents"] == before["read"]["documents"] + 1
    assert len({file["name"] for file in after["inputs"]}) == 2
    assert run([FILES / "corpus.jsonl"], kb_copy, drop=["mouth"])["reused"] == 0
    assert len(KnowledgeBase(kb_copy).versions()) == 2


def test_a_killed_driver_resumes(corpus, reference, tmp_path):
    finished, kept = kill_driver([corpus, "--task-kb", 9, "--master", "local[1]"], tmp_path / "kb")
    assert kept == finished >= 2
    assert digest_of(tmp_path / "kb") == digest_of(reference)


def test_a_full_disk_is_named_and_the_run_resumes(corpus, reference, tmp_path):
    try:
        error, facts = fill_disk([corpus, "--master", "local[1]"], reference, tmp_path / "disk")
    except (subprocess.CalledProcessError, FileNotFoundError):
        pytest.skip("needs the right to mount a tmpfs")
    assert "No space left on device" in error
    assert facts == digest_of(reference)


def test_a_second_writer_is_refused_and_a_failure_changes_nothing(kb_copy):
    kb, store = KnowledgeBase(kb_copy), open_store(kb_copy)
    with pytest.raises(HarvestError, match="Another run"), kb.new_version(), kb.new_version():
        pass
    assert store.is_current()
    with pytest.raises(HarvestError, match="no earlier version"):
        roll_back(str(kb_copy))


def test_a_folder_of_other_things_is_not_taken_over(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(HarvestError, match="not a knowledge base"), KnowledgeBase(tmp_path).new_version():
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_no_documents_names_the_damaged_files(tmp_path):
    (broken := tmp_path / "broken.jsonl.gz").write_bytes(b"\x1f\x8b\x08 this is no gzip")
    with pytest.raises(HarvestError, match=r"(?s)no documents \(1 could not be read\).*broken\.jsonl\.gz"):
        run([broken], tmp_path / "kb", keep_going=True)


def test_check_reports_each_seed(tmp_path, capsys):
    seeds = tmp_path / "mouth.csv"
    seeds.write_text((FILES / "mouth.csv").read_text().replace("Danube", "Orlava"))
    assert main(["learn", str(FILES / "corpus.jsonl"), "--seeds", str(seeds), "--check", "--master", "local[1]"]) == 0
    report = capsys.readouterr().out
    assert "Orlava / Black Sea: the subject is not in the corpus" in report
    assert "Nile / Mediterranean Sea: stated" in report


def test_kernels_find_a_cache_when_their_folder_and_home_are_not_writable(tmp_path):
    (tmp_path / "__pycache__").write_text("in the way, even for root")
    (tmp_path / "one.py").write_text(
        "from harvest.text.kernel import kernel, stop_interpreting\n"
        "@kernel\ndef one(): return 1\nstop_interpreting()\none()"
    )
    nowhere = {"HOME": os.devnull, "XDG_CACHE_HOME": os.devnull, "NUMBA_CACHE_DIR": "", "TMPDIR": str(tmp_path)}
    subprocess.run([sys.executable, tmp_path / "one.py"], env=os.environ | nowhere, check=True)
    assert list(tmp_path.glob("harvest-kernels-*/**/*.nbi"))
