import pytest

WITHDRAWAL = {"action": "withdraw", "arguments": ["b"]}


def test_a_correction_is_made_listed_and_undone(service):
    client = service(may_edit=True)

    def leaders():
        return {answer["text"] for answer in client.get("/ask?q=Who leads Corvus Press?").json()["answers"]}

    [made] = client.post("/corrections", json=WITHDRAWAL).json()["corrections"]
    assert WITHDRAWAL.items() <= made.items()
    assert (leaders(), client.get("/corrections").json()["corrections"]) == ({"Nora Quill"}, [made])
    assert client.post("/corrections/undo", json=WITHDRAWAL).json()["corrections"] == []
    assert leaders() == {"Nora Quill", "Tom Reyes"}


KEY = {"authorization": "Bearer secret"}
ELSEWHERE = {"host": "harvest.example.org", "peer": "192.0.2.7", "may_edit": True}


@pytest.mark.parametrize(
    ("setting", "headers", "status"),
    [
        ({}, {}, 403),
        ({"api_key": "secret"}, KEY, 403),
        ({"may_edit": True}, {"sec-fetch-site": "same-origin", "origin": "http://localhost"}, 200),
        ({"may_edit": True}, {"sec-fetch-site": "cross-site"}, 403),
        ({"may_edit": True}, {"sec-fetch-site": "same-site"}, 403),
        ({"may_edit": True}, {"origin": "http://localhost:3000"}, 403),
        ({"may_edit": True}, {"origin": "null"}, 403),
        ({"may_edit": True}, {"x-forwarded-for": "192.0.2.7"}, 403),
        ({"may_edit": True, "host": "rebound.example.org"}, {"sec-fetch-site": "same-origin"}, 403),
        ({"may_edit": True, "peer": "192.0.2.7"}, {}, 403),
        (ELSEWHERE | {"api_key": "secret"}, {}, 401),
        (ELSEWHERE | {"api_key": "secret"}, KEY | {"origin": "https://other.example.org"}, 403),
        (ELSEWHERE | {"api_key": "secret"}, KEY, 200),
    ],
)
def test_who_may_edit(kb, service, setting, headers, status):
    client = service(**setting)
    assert client.post("/corrections", json=WITHDRAWAL, headers=headers).status_code == status
    assert client.get("/corrections", headers=headers).status_code == status
    assert (kb / "corrections.txt").exists() == (status == 200)


def test_names_complete_inside_a_question(service):
    found = service().get("/entities/complete", params={"q": "Who leads merc"}).json()
    assert (found["start"], {entity["qualifier"] for entity in found["entities"]}) == (10, {"band", "company"})


def test_a_mistyped_pattern_comes_back_with_its_column(service):
    reply = service().post("/try", json={"text": "x", "pattern": "<NAME> led by <WHO>"})
    assert (reply.status_code, reply.json()["column"]) == (400, 14)


@pytest.mark.parametrize("text", ["", " \n", "\\ud800", "\\u0000", "( " * 9000, "x" * 20_001])
def test_no_text_breaks_a_trial(service, text):
    body = '{"text": "%s", "title": "%s"}' % (text.replace("\n", "\\n"), text[:6].replace("\n", ""))  # noqa: UP031
    assert service().post("/try", content=body, headers={"content-type": "application/json"}).status_code in (200, 422)


def test_the_summary_tells_no_path_and_offers_questions_that_have_answers(service, tmp_path):
    client = service()
    summary = client.get("/summary")
    assert str(tmp_path.parent) not in summary.text
    assert summary.json()["documents"] == 8
    assert client.get("/ask", params={"q": summary.json()["examples"][0]}).json()["answers"]
