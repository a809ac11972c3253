import pytest

from harvest.errors import HarvestError
from harvest.relations.terms import read_terms

TABLE = "term,class,same_as\nCaf\u00e9 Holm,place,\nVM-7,drug,velomycin\n"


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "# Exported in May\n" + TABLE,
        "Our terms,,\n  \n" + TABLE,
        "sep=;\n" + TABLE.replace(",", ";"),
        f"```csv\n{TABLE}```\n",
        TABLE.replace("\n", "\r").replace(",", "\t"),
        TABLE.replace("\u00e9 ", "e\u0301\u00a0").replace("VM-7", "<b>VM-7</b>").replace("place", "Place."),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, tmp_path):
    (tmp_path / "terms.csv").write_bytes(text.encode())
    rows = [tuple(row.values()) for row in read_terms(tmp_path / "terms.csv").to_pylist()]
    assert rows == [("Caf\u00e9 Holm", "place", None), ("VM-7", "drug", "velomycin")]


def test_in_a_list_a_comma_is_part_of_the_term_and_a_table_needs_a_header(tmp_path):
    for name in ("terms.txt", "terms.csv"):
        (tmp_path / name).write_text("1,3-butadiene\nterm\n")
    assert read_terms(tmp_path / "terms.txt")["term"].to_pylist() == ["1,3-butadiene", "term"]
    with pytest.raises(HarvestError, match="needs a header"):
        read_terms(tmp_path / "terms.csv")
