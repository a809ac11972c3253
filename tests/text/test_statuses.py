import pytest

from harvest.text import notation as n


@pytest.mark.parametrize(
    ("text", "word", "status"),
    [
        ("Halden bought Nuvia.", "bought", "stated"),
        ("Halden said it bought Nuvia.", "bought", "reported"),
        ("Halden bought Nuvia, analysts said.", "bought", "reported"),
        ("Halden reportedly bought Nuvia.", "bought", "reported"),
        ("Legend has it that Ansel Roke invented the compass.", "invented", "reported"),
        ("Rumour has it that Ansel Roke invented the compass.", "invented", "reported"),
        ("Tradition holds that Ansel Roke founded Varnby.", "founded", "reported"),
        ("Ansel Roke is said to have invented the compass.", "invented", "reported"),
        ("As the story goes, Ansel Roke invented the compass.", "invented", "reported"),
        ("Ansel Roke, legend says, invented the compass.", "invented", "reported"),
        ("Ansel Roke probably died in Hull.", "died", "possible"),
        ("Ansel Roke is probably best known for a compass.", "known", "stated"),
        ("Had Tom Vale been born in Hull, he would be English.", "born", "possible"),
        ("Halden agreed to buy Nuvia.", "buy", "planned"),
        ("Halden said it will buy Nuvia.", "buy", "planned"),
        ("Halden paid the agreed price for Nuvia.", "Nuvia", "stated"),
        ("The drug may cause rashes.", "cause", "possible"),
        ("If Halden wins, it owns Nuvia.", "owns", "possible"),
        ("The drug did not cause rashes.", "cause", "denied"),
        ("Halden denied that it bought Nuvia.", "bought", "denied"),
        ("It is a myth that Ansel Roke invented the compass.", "invented", "denied"),
        ("She recovered without nausea.", "nausea", "denied"),
        ("Did Halden buy Nuvia?", "Nuvia", "denied"),
        ("Mia Roth, who wanted to become a dancer, was born in Graz.", "dancer", "possible"),
        ("Mia Roth, who wanted to become a dancer, was born in Graz.", "Graz", "stated"),
        ("Mia Roth, who never married, died in Graz.", "died", "stated"),
        ("Although he denied being a spy, Leo Marsh lived in Riga.", "lived", "stated"),
        ("Roke supposedly invented the compass, but he was born in Hull.", "born", "stated"),
        ("The drug did not help; it caused rashes.", "caused", "stated"),
    ],
)
def test_a_doubt_covers_its_own_clause(chunks, text, word, status):
    assert [n.STATUSES[chunk["status"]] for chunk in chunks(text) if chunk["text"] == word] == [status]
