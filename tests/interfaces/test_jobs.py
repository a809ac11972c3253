"""Uploads, jobs and teaching over HTTP, with real child processes."""

import shutil
import time
from functools import partial

import psutil
import pytest
from fastapi.testclient import TestClient
from harvest_api.app import create_app

import harvest
from harvest.cli.demo import FILES
from harvest.errors import HarvestError
from harvest.jobs import runs, tutor
from harvest.jobs.settings import JobSettings
from harvest.kb.folder import KnowledgeBase
from harvest.kb.memory import recall

UPLOAD_BYTES = 2 << 20


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files" / "docs").mkdir(parents=True)
    shutil.copy(FILES / "corpus.jsonl", tmp_path / "files" / "docs")
    return tmp_path / "files"


@pytest.fixture
def client_of(folder, tmp_path):
    """A client that is not entered as a context starts no supervisor, so its jobs stay queued."""

    def client_of(host="localhost", **options):
        options.setdefault("jobs", JobSettings(folder, upload_bytes=UPLOAD_BYTES))
        app = create_app(str(tmp_path / "kb"), **options)
        return TestClient(app, base_url=f"http://{host}", client=("127.0.0.1", 50000))

    return client_of


def wait_for(client, path, is_done):
    deadline = time.monotonic() + 400
    while not is_done(found := client.get(path).json()):
        assert time.monotonic() < deadline, found
        time.sleep(0.1)
    return found


def ended(client, job):
    return wait_for(client, f"/jobs/{job['id']}", lambda found: found["ended"])


def taught(client):
    """The one session, after a step of a tutor that has just started and so remembers nothing."""
    desk = client.app.state.desk
    [session] = desk.sessions.read().values()
    tutor.step(desk, session, partial(tutor.open_teacher, desk))
    return client.get(f"/teaching/{session['name']}").json()


def runners():
    children = psutil.Process().children()
    return [child for child in children if "harvest.jobs.runner" in (child.as_dict(["cmdline"])["cmdline"] or ())]


def test_from_nothing_to_answers_across_a_restart(client_of, folder):
    with client_of() as client:
        assert client.get("/service").json()["ready"] is False
        assert client.get("/ask?q=Who is Ada Lovelace?").status_code == 503
        assert client.put("/files?path=seeds/mouth.csv", content=(FILES / "mouth.csv").read_bytes()).status_code == 201
        client.put("/files?path=.seeds/terms.txt", content=b"North Sea\n")
        job = client.post("/jobs", json={"inputs": ["docs"], "seeds": ["seeds"], "terms": ".seeds/terms.txt"}).json()
        wait_for(client, f"/jobs/{job['id']}", lambda found: found["state"] == "running")
    assert not runners()
    with client_of() as client:
        assert [(j["id"], j["state"]) for j in client.get("/jobs").json()["jobs"]] == [(job["id"], "interrupted")]
        assert client.post(f"/jobs/{job['id']}/resume").status_code == 202
        assert client.post(f"/jobs/{job['id']}/resume").status_code == 409
        wait_for(
            client, f"/jobs/{job['id']}", lambda found: found["stage"] in ("learning", "matching") or found["ended"]
        )
        summary = (done := ended(client, job))["summary"]
        assert (done["state"], done["error"]) == ("succeeded", None)
        assert summary["taught"] == ["mouth"] and summary["documents"] == 17
        wait_for(client, "/health", lambda found: found.get("version") == summary["version"])
        assert "North Sea" in client.get("/ask?q=What does the Rhine flow into?").json()["answers"][0]["text"]
    assert recall(KnowledgeBase(folder.parent / "kb"), may_start_over=False).terms


def test_a_running_job_can_be_cancelled_and_a_failed_one_says_why(client_of, folder):
    (folder / "mouth.csv").write_text("subject,object\n")
    with client_of() as client:
        first = client.post("/jobs", json={"inputs": ["docs"]}).json()
        second = client.post("/jobs", json={"inputs": ["docs"], "seeds": ["mouth.csv"]}).json()
        wait_for(client, f"/jobs/{first['id']}", lambda found: found["state"] == "running")
        assert client.get(f"/jobs/{second['id']}").json()["state"] == "queued"
        assert client.delete(f"/jobs/{first['id']}").json()["state"] == "cancelled"
        assert ended(client, second)["error"].startswith("mouth.csv: no seeds found")
        client.delete(f"/jobs/{second['id']}")
        assert [job["state"] for job in client.get("/jobs").json()["jobs"]] == ["cancelled"]
        assert client.get(f"/jobs/{second['id']}").status_code == 404
        wait_for(client, "/live", lambda _: not runners())


def test_jobs_are_off_by_default_and_guarded_as_editing_is(client_of, kb_copy):
    request = {"inputs": ["docs"]}
    assert "--jobs" in client_of(jobs=None).post("/jobs", json=request).json()["detail"]
    for refused in (
        client_of().post("/jobs", json=request, headers={"Sec-Fetch-Site": "cross-site"}),
        client_of().get("/files", headers={"X-Forwarded-For": "192.0.2.1"}),
        client_of("harvest.example.org").get("/teaching"),
    ):
        assert refused.status_code == 403
    keyed = client_of("harvest.example.org", api_key="secret")
    assert keyed.post("/jobs", json=request).status_code == 401
    assert keyed.post("/jobs", json=request, headers={"X-API-Key": "secret"}).status_code == 202


def test_a_request_names_only_files_under_the_folder(client_of, folder, tmp_path):
    (outside := tmp_path / "outside.txt").write_text("Ida Holm is a spy.")
    (folder / "linked").mkdir()
    (folder / "linked" / "a.txt").symlink_to(outside)
    (folder / "up").symlink_to(tmp_path)
    (folder / "list.paths").write_text(f"{outside}\n")
    client = client_of()
    for path in (
        str(outside),
        "../outside.txt",
        "docs/../../outside.txt",
        "linked",
        "up/outside.txt",
        "list.paths",
        ".",
    ):
        for role in ("inputs", "seeds", "patterns"):
            assert client.post("/jobs", json={"inputs": ["docs"], role: [path]}).status_code == 400, (role, path)
        assert client.post("/jobs", json={"inputs": ["docs"], "terms": path}).status_code == 400, path
    for path in ("docs/*", "s3://bucket/key", "x" * 900):
        assert client.post("/jobs", json={"inputs": [path]}).status_code == 404
    for extra in ({"out": "x"}, {"options": {"master": "local"}}, {"options": {"conf": {}}}, {"options": {"to": "x"}}):
        assert client.post("/jobs", json={"inputs": ["docs"], **extra}).status_code == 422
    assert client.post("/jobs", json={"inputs": ["docs"], "options": {"format": "paths"}}).status_code == 400
    assert "needs inputs" in client.post("/jobs", json={}).json()["detail"]
    for path in ("../new.txt", "up/new.txt", ".harvest/x", ".taught/x/relation.json", "a\0b", "docs/corpus.jsonl/x"):
        assert client.put("/files", params={"path": path}, content=b"x").status_code == 400, path
    assert [file["name"] for file in client.get("/files").json()["files"]] == ["docs", "linked", "list.paths"]
    assert client.get("/files?path=linked").json()["total"] == 0
    assert client.get("/jobs").json() == {"jobs": []}


def test_limits_and_overwriting(client_of, folder):
    client, content = client_of(), b"a" * UPLOAD_BYTES
    assert client.put("/files?path=a/é.txt", content=content + b"a").status_code == 413
    assert client.put("/files?path=a/é.txt", content=content).json()["bytes"] == UPLOAD_BYTES
    assert client.put("/files?path=a/é.txt", content=b"new").status_code == 409
    assert (folder / "a" / "é.txt").read_bytes() == content
    assert client.put("/files?path=a/é.txt&replace=true", content=b"new").json()["bytes"] == 3
    assert not list(folder.glob(".upload*"))
    statuses = [client.post("/jobs", json={"inputs": ["a"]}).status_code for _ in range(runs.MOST_WAITING + 1)]
    assert statuses == [202] * runs.MOST_WAITING + [429]


def test_the_knowledge_base_may_not_lie_in_the_folder(folder):
    with pytest.raises(HarvestError, match="apart"):
        create_app(str(folder / "kb"), jobs=JobSettings(folder))


def test_a_session_learns_from_mended_spans_and_survives_a_restart(client_of, folder):
    rivers = {"Danube": "Black Sea", "Volga": "Caspian Sea", "Nile": "Mediterranean Sea", "Mekong": "South China Sea"}
    request = {"name": "mouth", "inputs": ["docs"], "seeds": [{"subject": s, "object": o} for s, o in rivers.items()]}
    idle = client_of()
    assert idle.post("/teaching", json=request | {"seeds": []}).status_code == 400
    assert idle.post("/teaching", json=request | {"name": "../up"}).status_code == 422
    assert [idle.post("/teaching", json=request).status_code for _ in range(2)] == [202, 409]
    assert idle.get("/teaching/mouth/doubts").status_code == idle.post("/teaching/mouth/save").status_code == 409
    assert taught(idle)["error"] is None
    doubt = idle.get("/teaching/mouth/doubts").json()["doubts"][0]
    verdict = {"id": doubt["id"], "right": False, "object": [doubt["object_start"], doubt["object_end"]]}
    replies = [
        idle.post("/teaching/mouth/verdicts", json={"verdicts": [each]})
        for each in (
            verdict | {"object": [0, 9999]},
            verdict | {"subject": verdict["object"]},
            verdict,
            verdict,
            verdict | {"id": "other"},
        )
    ]
    assert [reply.status_code for reply in replies] == [400, 400, 202, 202, 409]
    session = taught(idle)
    assert (session["error"], [step["verdicts"] for step in session["history"]]) == (None, [0, 1])
    assert doubt["id"] not in idle.get("/teaching/mouth/doubts").text
    saved = folder / idle.post("/teaching/mouth/save").json()["saved"]
    assert idle.delete("/teaching/mouth").status_code == 204
    assert idle.get("/teaching").json() == {"sessions": []}
    assert harvest.teach(folder / "docs", saved).estimate()["verdicts"] == 1


def test_no_doubt_names_a_forgotten_person(client_of, kb_copy):
    client = client_of(may_edit=True)
    client.post("/teaching", json={"name": "birth", "inputs": ["docs"], "question": "Where was <NAME> born?"})
    taught(client)
    assert "Curie" in client.get("/teaching/birth/doubts").text
    client.post("/corrections", json={"action": "forget", "arguments": ["Marie Curie"]}).raise_for_status()
    assert "Curie" not in client.get("/teaching/birth/doubts").text
