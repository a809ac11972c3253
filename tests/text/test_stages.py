"""Each stage does to the arrays what its row of STAGES says, and no more."""

import numpy as np
import pytest

from harvest.text import notation as n
from harvest.text import token_rules
from harvest.text.analysis import STAGES, analyse, blank, run_stages, start
from harvest.text.kernel import kernel

TEXT = """OSLO (AP) - Dr. Ines Varga (b. 1950), who may never marry, is a Motown producer. Her father, Pavel Varga,
paid $5 million for acute renal failure (ARF) research. "ARF is what we all have to fear the most," said Varga.
Tom Reed and Ida Holm died in Lund, Sweden and Bergen respectively. Corvus CEO Omar Diallo left without a word."""


def test_a_stage_changes_only_the_fields_that_it_names(model):
    arrays = start([TEXT], ["Ines Varga"], model)
    for stage in STAGES:
        before = {name: arrays[name].copy() for name in ("tokens", "sentences", "symbols", "lines") if name in arrays}
        run_stages([stage], arrays)
        changed = {f for name, old in before.items() for f in old.dtype.names if (old[f] != arrays[name][f]).any()}
        assert changed <= set(stage.changes.split()), stage.work.__name__


@pytest.mark.parametrize("stage", STAGES, ids=lambda stage: stage.work.__name__)
def test_a_stage_runs_alone_on_no_text(model, stage):
    arrays = blank(model)
    run_stages([stage], arrays)
    assert all(len(arrays[name]) <= 1 for name in stage.gives.split())


def test_lines_are_what_lies_between_boundaries(model):
    analysis = analyse([TEXT, "", TEXT], ["Ines Varga", None, None], model)
    boundaries = np.flatnonzero(analysis.symbols["kind"] == n.BOUNDARY)
    assert analysis.lines["first"].tolist() == (boundaries[:-1] + 1).tolist()
    assert analysis.lines["end"].tolist() == boundaries[1:].tolist()


@kernel
def apply_courtesy(tokens, i):
    return token_rules.courtesy(tokens, i, 1, len(tokens))


@pytest.mark.parametrize(("text", "applies"), [("Dr. Okafor", True), ("Dr. left", False), ("miss Okafor", False)])
def test_a_rule_runs_alone(model, text, applies):
    tokens = start([text], None, model)["tokens"]
    assert apply_courtesy(tokens, 1) == applies
    assert tokens["tag"][1:].tolist() == ([n.ADV, n.NAME] if applies else [n.WORD, n.WORD])
