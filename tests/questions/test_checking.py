import pytest
from fastapi.testclient import TestClient
from harvest_api.app import create_app

from harvest.cli.main import main
from harvest.errors import HarvestError
from harvest.workbench.checking import LONGEST_TEXT, check


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Inés Varga was born on 4 May 1902.", "supported"),
        ("Inés Varga was born in 1902.", "supported"),
        ("Inés Varga was born in 1912.", "contradicted"),
        ("Inés Varga was born on 5 May 1902.", "contradicted"),
        ("Thomas Reed died on 3 March 1866.", "unknown"),  # the store has only the year
        ("Inés Varga was born in Budapest.", "supported"),
        ("Inés Varga was born in Hungary.", "supported"),
        ("Inés Varga was born in Lisbon.", "contradicted"),
        ("Inés Varga was born in Portugal.", "contradicted"),
        ("Inés Varga died in France.", "unknown"),  # nothing says where Paris is
        ("Olaf Brun was born in 1644.", "unknown"),
        ("Olaf Brun was born in 1744.", "contradicted"),
        ("Inés Varga was a poet.", "supported"),
        ("Inés Varga was a chemist.", "unknown"),
        ("Corvus Films was founded by Lena Ostrow.", "unknown"),  # there may be several founders
        ("Lena Ostrow is married to Peter Varga.", "supported"),
        ("Thomas Reed was born in 1801.", "supported"),
        ("Martin Quill was born in 1902.", "unknown"),
    ],
)
def test_verdicts(answerer, pages, text, verdict):
    [claim] = check(answerer, text)["claims"]
    assert (claim["verdict"], claim["claim"]["sentence"]) == (verdict, text)
    assert bool(claim["evidence"]) == (verdict != "unknown")
    assert all(item["sentence"] in pages[item["document"]] for item in claim["evidence"])


def test_a_denial_is_no_claim_and_a_long_text_is_refused(answerer):
    assert (
        check(answerer, "Inés Varga was not born in Lisbon.")
        == check(answerer, "Inés Varga may be a chemist.")
        == {"claims": []}
    )
    with pytest.raises(HarvestError, match="at most"):
        check(answerer, "x" * (LONGEST_TEXT + 1))


def test_the_command_and_the_route(people, capsys):
    text = "Inés Varga was a poet. She was born in 1912."
    assert main(["check", str(people), text]) == 0
    assert "contradicted: Inés Varga / birth_date / 1912" in capsys.readouterr().out
    with TestClient(create_app(str(people))) as client:
        claims = client.post("/check", json={"text": text}).json()["claims"]
    assert {claim["relation"]: claim["verdict"] for claim in claims} == {
        "is_a": "supported",
        "birth_date": "contradicted",
    }
