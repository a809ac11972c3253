import gzip
import json

import pytest

CITATION = """<PubmedArticle><MedlineCitation><PMID Version="1">{}</PMID><Article><Journal><PubDate><Year>2001</Year>
<Month>Mar</Month></PubDate></Journal><ArticleTitle>Zorin and <i>E. coli</i>.</ArticleTitle><Abstract>
<AbstractText Label="AIM">Zorin binds Ca<sup>2+</sup>.</AbstractText><AbstractText>It is a drug.</AbstractText>
</Abstract><PublicationType>{}</PublicationType></Article></MedlineCitation></PubmedArticle>"""
ARTICLE = """<?xml version="1.0"?><!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "http://127.0.0.1:9/a.dtd">
<article><front><article-meta><article-id pub-id-type="pmc">77</article-id><article-title>Zorin</article-title>
<pub-date><day>2</day><month>3</month><year>2001</year></pub-date><abstract><p>Zorin is a drug.</p></abstract>
</article-meta></front><body><sec><title>Methods</title><p>It was made in Lyon [<xref ref-type="bibr">1</xref>,
<xref ref-type="bibr">2</xref>] in 1990&ndash;91<sup><xref ref-type="bibr">3</xref></sup>.<fig><p>A picture.</p></fig>
<list><list-item><p>An item.</p></list-item></list></p></sec></body><back><ref-list><p>Lee 1990.</p></ref-list></back>
</article>"""


def test_pubmed(read):
    records = CITATION.format(11, "Review") + CITATION.format(12, "Retracted Publication")
    content = f'<?xml version="1.0"?>\n<PubmedArticleSet>{records}</PubmedArticleSet>'.encode()
    result = read("a.xml.gz", gzip.compress(content))
    (row,) = result.rows
    assert (row["id"], row["url"], row["date"]) == ("11", "https://pubmed.ncbi.nlm.nih.gov/11/", "2001-03")
    assert row["text"] == "Zorin and E. coli.\nZorin binds Ca2+.\nIt is a drug."
    assert result.tally.skipped == {"article that was retracted": 1}
    cut = read("a.xml", content[:-100])
    assert (cut.column("id"), "cut short" in cut.damage) == (["11"], True)


def test_jats(read):
    (row,) = read("a.xml", ARTICLE).rows
    assert (row["id"], row["title"], row["date"]) == ("PMC77", "Zorin", "2001-03-02")
    assert row["text"] == "Zorin is a drug.\nIt was made in Lyon in 1990–91.\nAn item."


@pytest.mark.parametrize(
    "body",
    [
        {"article_body": {"html": "<p>No.</p>", "wikitext": "'''Ivo''' sang.\n== Life ==\nHe left.<ref>A</ref>"}},
        {"article_body": {"html": "<p>Ivo sang.</p><table><td>A</table><h2>Life</h2><p>He left.<sup>[1]</sup></p>"}},
        {"sections": [{"has_parts": [{"type": "paragraph", "value": text}]} for text in ("Ivo sang.", "He left.")]},
    ],
    ids=["wikitext", "html", "sections"],
)
def test_wikimedia_enterprise(read, body):
    record = {"name": "Ivo", "identifier": 4, "abstract": "Ivo sang.", "is_part_of": {"identifier": "enwiki"}}
    rows = read("a.ndjson", (json.dumps(record | body | {"redirects": [{"name": "Ive"}]}) + "\n") * 60).rows
    assert [(row["id"], row["title"], row["text"], row["redirect"]) for row in rows] == [
        ("enwiki:4", "Ivo", "Ivo sang.\nHe left.", None),
        ("enwiki:Ive", "Ive", "", "Ivo"),
    ] * 60
