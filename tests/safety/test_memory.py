"""A knowledge base remembers how it was made."""

ACME, CORVUS = "Acme Films is led by Ida Holm.", "Corvus Press is led by Tom Reyes."
OSTER = "Oster Bank is owned by Hugo Lind."
ACME_FACT, CORVUS_FACT = "Acme Films leader Ida Holm", "Corvus Press leader Tom Reyes"
OSTER_FACT = "Oster Bank owner Hugo Lind"


def test_taught_relations_and_extras_stay_until_they_are_dropped(site):
    site.write("corpus/a.jsonl", ACME, OSTER)
    site.run(site.corpus, "--patterns", site.patterns, "--with", "triples")
    site.run(site.corpus)
    assert (site.facts(), site.manifest()["reused"]) == ([ACME_FACT, OSTER_FACT], 1)
    assert site.manifest()["knowledge"]["triples"]
    assert "You can drop owner, triples" in site.run(site.corpus, "--drop", "ownr", status=1)
    site.run("--add", "--drop", "owner", "--drop", "triples")
    assert (site.facts(), site.manifest()["taught"], site.manifest()["extras"]) == ([ACME_FACT], [], [])


def test_options_belong_to_the_inputs_that_they_were_given_with(site):
    site.write("corpus/a.jsonl", {"text": ACME, "note": "Checked."})
    site.run(site.corpus)
    site.write("corpus/b.jsonl", {"text": "Nothing here.", "note": CORVUS})
    site.run(site.corpus, "--add", "--text-field", "note")
    assert site.facts() == [ACME_FACT, CORVUS_FACT]
    site.run(site.corpus)
    assert (site.facts(), site.manifest()["reused"]) == ([ACME_FACT, CORVUS_FACT], 2)
    site.run(site.corpus, "--drop", "text-field")
    assert site.facts() == [ACME_FACT]


def test_a_new_file_takes_the_options_of_its_folder(site):
    site.write("corpus/a.jsonl", {"text": "Nothing here.", "note": ACME})
    site.run(site.corpus, "--text-field", "note")
    site.write("corpus/b.jsonl", {"text": "Nothing here.", "note": CORVUS})
    site.run(site.corpus)
    assert site.facts() == [ACME_FACT, CORVUS_FACT]


def test_a_moved_file_counts_once_and_keeps_its_options(site):
    first = site.write("corpus/a.jsonl", {"note": ACME})
    site.run(first, "--text-field", "note")
    site.run(first.rename(site.folder / "moved.jsonl"), "--add")
    [fact] = site.exported()
    assert (fact["support"], fact["evidence"][0]["document"], len(site.manifest()["inputs"])) == (1, "moved.jsonl:1", 1)


def test_a_deleted_file_keeps_its_facts_whatever_else_changes(site):
    gone = site.write("corpus/a.jsonl", {"id": "1", "text": f"{ACME} {OSTER}"})
    site.write("corpus/b.jsonl", {"id": "1", "text": "Varn Records is led by Nora Quill."})
    site.run(site.corpus, "--patterns", site.patterns)
    gone.unlink()
    site.write("corpus/b.jsonl", {"id": "1", "text": CORVUS})
    assert "1 of them are gone" in site.run("--add")
    assert site.facts() == [ACME_FACT, CORVUS_FACT, OSTER_FACT]
    site.run("--add", "--fresh", "--drop", "owner")
    assert [fact["support"] for fact in site.exported()] == [1, 1]
    site.run("--add", "--drop", gone)
    assert site.facts() == [CORVUS_FACT]


def test_a_knowledge_base_inside_its_corpus_is_not_read(site):
    site.write("corpus/a.jsonl", ACME)
    site.kb = site.corpus / "kb"
    site.run(site.corpus)
    site.run(site.corpus, site.corpus / "**" / "*.json*")
    assert [file["name"] for file in site.manifest()["inputs"]] == ["a.jsonl"]
