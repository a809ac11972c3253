"""Read a teacher's parse as labels for our tokens and symbols."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc, Token

from harvest.text import notation as n
from harvest.text.words import word_lists

NAME_KINDS = {"PERSON": n.PERSON, "GPE": n.PLACE, "LOC": n.PLACE, "FAC": n.PLACE, "ORG": n.ORG} | dict.fromkeys(
    ("WORK_OF_ART", "EVENT", "PRODUCT", "LAW"), n.NAME
)
TAGS = {"ADJ": n.ADJ, "ADV": n.ADV, "ADP": n.PREP, "SCONJ": n.PREP, "DET": n.DET, "PRON": n.PRON, "AUX": n.AUX}
TAGS |= {"CCONJ": n.CONJ, "NUM": n.NUMBER, "VERB": n.VERB}
MODIFIERS = {"compound", "amod", "nmod", "nummod"}
TITLES = {*word_lists()["honorific"], "president", "senator", "general", "professor"}
MONTHS = set(word_lists()["month"])

# One teacher token. `chunk` is the first token of its name or noun phrase, `about` the token that a verb speaks of.
LABEL = np.dtype(
    [(name, "i4") for name in ("start", "tag", "chunk", "kind", "role", "head", "about")] + [("plural", "?")]
)


@dataclass(frozen=True)
class Parsed:
    """Paragraphs, and the labels of all their tokens. `start` counts bytes of text as if each had an empty title."""

    texts: list[str]
    labels: np.ndarray

    def at(self, offsets: np.ndarray) -> np.ndarray:
        """The teacher's tokens at these byte offsets."""
        return np.maximum(np.searchsorted(self.labels["start"], offsets, "right") - 1, 0)


def _names(doc: Doc) -> list[tuple[int, int, int]]:
    spans, taken = [], set[int]()
    for entity in doc.ents:
        start, end = entity.start, entity.end
        if entity.label_ in NAME_KINDS:
            start += doc[start].text == "the" or (entity.label_ == "PERSON" and doc[start].lower_ in TITLES)
            end -= doc[end - 1].tag_ == "POS"
            if start < end:
                spans.append((start, end, NAME_KINDS[entity.label_]))
        if entity.label_ in NAME_KINDS or entity.label_ == "NORP":
            taken.update(range(start, end))
    people = {start for start, _, kind in spans if kind == n.PERSON}
    start = -1
    for i in range(len(doc) + 1):
        is_proper = i < len(doc) and i not in taken and doc[i].pos_ == "PROPN" and doc[i].lower_ not in MONTHS
        if is_proper and not doc[i].text.islower():
            start = i if start < 0 else start
        elif start >= 0:
            if i not in people:  # else it is a title
                spans.append((start, i, n.NAME))
            start = -1
    return spans


def _phrase_start(head: Token, before: int) -> int:
    """Where the modifiers of a noun begin, leaving out determiners, possessors and counts."""
    start = before
    for child in reversed([c for c in head.lefts if c.i < before]):
        is_count = child.dep_ == "nummod" and not (len(child.text) == 4 and child.text.isdigit())
        if child.dep_ in MODIFIERS and not is_count:
            start = child.left_edge.i
        elif child.dep_ not in ("punct", "advmod", "cc"):
            break
    for token in head.doc[start:before]:
        if token.tag_ in ("DT", "POS", "PRP$", "-LRB-", "-RRB-", "``", "''"):
            start = token.i + 1
    return start


def _subject(verb: Token, depth: int = 0) -> int:
    """The token that a verb speaks of, or -1."""
    if depth > 8:
        return -1
    for child in verb.children:
        if child.dep_ in ("nsubj", "nsubjpass") and child.tag_ not in ("WP", "WDT"):
            return _owner(child, depth)
    if verb.dep_ in ("acl", "relcl"):
        return _owner(verb.head, depth)
    if verb.dep_ in ("aux", "auxpass", "conj", "advcl", "prep") and verb.head.pos_ in ("VERB", "AUX"):
        return _subject(verb.head, depth + 1)
    return _owner(verb.head, depth) if verb.dep_ == "conj" else -1


def _owner(noun: Token, depth: int) -> int:
    first = noun
    while first.dep_ == "conj":
        first = first.head
    if first.dep_ == "attr":
        return _subject(first.head, depth + 1)
    return first.head.i if first.dep_ == "appos" and noun.pos_ == "NOUN" else noun.i


def _role(token: Token) -> int:
    if token.dep_ in ("nsubj", "nsubjpass"):
        return n.NO_ROLE if token.tag_ in ("WP", "WDT") else n.SUBJECT
    if token.dep_ == "conj":
        return n.CONJUNCT if token.head.pos_ not in ("VERB", "AUX") else n.NO_ROLE
    return {"appos": n.APPOSITION, "attr": n.PREDICATE, "dobj": n.OBJECT}.get(token.dep_, n.NO_ROLE)


def _label(doc: Doc) -> np.ndarray:
    labels = np.zeros(len(doc), LABEL)
    tags, chunks, kinds = labels["tag"], labels["chunk"], labels["kind"]
    tokens = list(doc)
    labels["start"] = np.cumsum([0] + [len(token.text_with_ws.encode()) for token in tokens[:-1]])
    verbs = {"VBN": n.PARTICIPLE, "VBG": n.GERUND}
    tags[:] = [verbs.get(t.tag_, n.VERB) if t.pos_ == "VERB" else TAGS.get(t.pos_, n.WORD) for t in tokens]
    labels["role"], labels["head"] = [_role(t) for t in tokens], [t.head.i for t in tokens]
    labels["about"] = [_subject(t) if t.pos_ in ("VERB", "AUX") else -1 for t in tokens]
    labels["plural"] = [t.tag_ == "NNS" for t in tokens]
    chunks[:] = np.arange(len(doc))
    names = _names(doc)
    in_name = {i for start, end, _ in names for i in range(start, end)}
    phrases = [
        (_phrase_start(t, t.i), t.i + 1)
        for t in tokens
        if t.i not in in_name and t.pos_ in ("NOUN", "PROPN") and t.lower_ not in MONTHS
    ]
    phrases += [(_phrase_start(doc[start:end].root, start), start) for start, end, _ in names]
    for start, end in sorted(phrases, key=lambda phrase: phrase[1]):
        if start < end and doc[end - 1].pos_ in ("NOUN", "PROPN"):
            tags[start:end], chunks[start:end] = n.NP, min(start, chunks[start])
    for start, end, kind in names:
        tags[start:end], chunks[start:end], kinds[start:end] = n.NAME, start, kind
    return labels


def read_parses(docs: Iterable[Doc]) -> Parsed:
    texts, parts, offset, count = [], [], 0, 0
    for doc in docs:
        labels = _label(doc)
        labels["start"] += offset + 2
        for field in ("chunk", "head"):
            labels[field] += count
        labels["about"][labels["about"] >= 0] += count
        texts.append(doc.text)
        parts.append(labels)
        offset, count = offset + 2 + len(texts[-1].encode()), count + len(doc)
    return Parsed(texts, np.concatenate(parts))


def token_tags(parsed: Parsed, tokens: np.ndarray) -> np.ndarray:
    """The tagger's label for each of our tokens. A hyphenated word takes the tag of its last part."""
    first, last = parsed.at(tokens["start"]), parsed.at(tokens["end"] - 1)
    tags, chunks = parsed.labels["tag"][last], parsed.labels["chunk"][last]
    continues = (tags >= n.NP) & (chunks < first)
    return np.where(continues, np.where(tags == n.NP, n.MORE_NP, n.MORE_NAME), tags).astype(np.uint8)


def symbol_roles(parsed: Parsed, tokens: np.ndarray, symbols: np.ndarray) -> np.ndarray:
    """The role of each symbol: for a chunk that of its root token, for a verb the way to the chunk it speaks of."""
    firsts = parsed.at(tokens["start"][symbols["first"]]).tolist()
    lasts = parsed.at(tokens["end"][symbols["last"]] - 1).tolist()
    heads, teacher_roles, abouts = (parsed.labels[field].tolist() for field in ("head", "role", "about"))
    kinds, roles = symbols["kind"].tolist(), [0] * len(symbols)
    spans: dict[int, range] = {}
    verbs = []
    for i, kind in enumerate(kinds):
        if n.NP <= kind <= n.ORG or kind == n.PRON:
            spans[i], root = range(firsts[i], lasts[i] + 1), lasts[i]
            while heads[root] in spans[i] and heads[root] != root:
                root = heads[root]
            roles[i] = teacher_roles[root]
            if kind >= n.NAME and kinds[i - 1] == n.NP:  # a title: the name plays the part, whichever is the head
                if heads[root] in spans[i - 1]:
                    roles[i], spans[i] = roles[i - 1], range(firsts[i - 1], lasts[i] + 1)
                roles[i - 1] = (
                    n.APPOSITION if heads[lasts[i - 1]] in spans[i] or firsts[i - 1] in spans[i] else roles[i - 1]
                )
        elif n.VERB <= kind <= n.AUX:
            verbs.append(i)
        elif kind == n.BOUNDARY:
            subjects = [chunk for chunk in spans if roles[chunk] == n.SUBJECT]
            for verb in verbs:
                ways = (
                    (n.OF_LATEST, [s for s in subjects if s < verb][-1:]),
                    (n.OF_FIRST, subjects[:1]),
                    (n.OF_PREVIOUS, [c for c in spans if c < verb and kinds[c] != n.PRON][-1:]),
                )
                about = abouts[lasts[verb]]
                roles[verb] = next((role for role, chunks in ways if chunks and about in spans[chunks[0]]), n.NO_ROLE)
            spans, verbs = {}, []
    return np.array(roles, np.uint8)
