"""English's sketch grammar: patterns over parts of speech that tie a word to its head.

Each token is one letter. The patterns' groups `h` and `d` are the head and its dependent.
"""

import re
from collections.abc import Iterator

import numpy as np

from polyseme.text.characters import INNER_HYPHEN
from polyseme.text.doc import Doc
from polyseme.text.language import Arc
from polyseme.text.pos import ADP, AUX, DET, PRON, VERB

_LETTERS = np.frombuffer(b"NVJRPQXIDOMTCS.?", np.uint8)
"""For `POS_TAGS`. Beside these: B a form of be, E and G a verb in -ed and -ing, t "to", s "'s",
y a possessive pronoun, w a relative pronoun, m a noun of time, and the comma and the hyphen."""
_OWN_LETTERS = {
    word: ord(letter)
    for letter, words in {
        "B": "be am is are was were been being 're ’re 'm ’m",
        "y": "my your his its our their",
        "w": "who which",
        "s": "' ’",
        "R": "not n't n’t",
        ",": ",",
        '"': '" “ ”',
        "m": "today yesterday tomorrow tonight monday tuesday wednesday thursday friday saturday "
        "sunday",
    }.items()
    for word in words.split()
}
_HEAD = r"""[NPQ] (?! "? [NPQs-] )"""
_BEFORE = r"""(?: [DyMJNPQs"-] | R (?= [RJE] ) | (?<= [DyJ-] ) [EG] | [VEGRI] (?= - )
    | (?<= J ) [,C] (?= J ) ){0,12}?"""
"""What a noun phrase may have before its head."""
_INNER = r"""(?: [JNPQ"] | - . | (?<= J ) [,C] (?= J ) ){0,6}?"""
_AND = r"(?: ,? C | , (?= [JNPQ]+ ,? C ) )"
_VERB = r"(?<! [DyJ-] ) (?P<h> [VEG] ) (?! - )"
_SUBJECT = rf"(?: ^ | [.,SC] | \| ) {_BEFORE} (?P<d> {_HEAD} ) (?: I {_BEFORE} {_HEAD} )? w?"
_PATTERNS = [
    (relation, re.compile(f"(?= {pattern} )", re.VERBOSE))
    for relation, pattern in [
        ("object", rf"{_VERB} R? {_BEFORE} (?P<d> {_HEAD} ) (?! [XBV] )"),
        ("subject", rf"{_SUBJECT} (?: [XR]* | [XR]* B R* (?= G ) ) (?P<h> [VE] | (?<= [BR] ) G )"),
        ("passive subject", rf"{_SUBJECT} [XR]* B [BR]* (?P<h> [VE] )"),
        ("modifier", rf"(?P<d> J | (?<= [DyJ] ) [EG] ) (?! - ) {_INNER} (?P<h> {_HEAD} )"),
        ("modifier", r"(?<! - ) (?P<d> [NP] ) (?P<h> N (?! [N-] ) | P (?! [NPQ-] ) )"),
        ("modifier", r"(?P<d> R ) (?P<h> [JVEG] )"),
        ("and/or", rf"(?P<h> [NPQ] ) {_AND} D? J* [NPQ]* (?P<d> {_HEAD} )"),
        ("and/or", r"(?P<h> J ) ,? C R? (?P<d> J )"),
        ("and/or", r"(?P<h> [VEG] ) ,? C R? (?P<d> [VEG] )"),
        ("prep", rf"(?<! - ) (?P<h> [NPQVEGJ] ) (?P<p> I ) {_BEFORE} (?P<d> {_HEAD} )"),
    ]
]


def relations(doc: Doc) -> Iterator[Arc]:
    starts = doc.sentence_starts[1:]
    letters = np.insert(_letters(doc), starts, ord("|")).tobytes().decode()
    tokens = np.insert(np.arange(len(doc)), starts, -1).tolist()
    ids, strings = doc.spellings
    for relation, pattern in _PATTERNS:
        for found in pattern.finditer(letters):
            word = strings[ids[tokens[found.start("p")]]].lower() if relation == "prep" else ""
            yield Arc(relation, tokens[found.start("h")], tokens[found.start("d")], word)


def _letters(doc: Doc) -> np.ndarray:
    pos, spellings = doc.pos, doc.spellings
    endings = spellings.map(_ending, np.uint8)
    own = spellings.map(lambda word: _OWN_LETTERS.get(word.lower(), 0), np.uint8)
    letters = np.where(own > 0, own, np.where(pos == VERB, endings, _LETTERS[pos]))
    is_s = endings == ord("s")
    letters[is_s] = np.where(np.isin(pos[is_s], [AUX, VERB]), ord("B"), ord("s"))
    letters[(endings == ord("y")) & np.isin(pos, [PRON, DET])] = ord("y")
    letters[(endings == ord("t")) & (pos != ADP)] = ord("t")
    letters[doc.shapes & INNER_HYPHEN > 0] = ord("-")
    return letters


def _ending(word: str) -> int:
    """The letter that a word has if its part of speech allows."""
    word = word.lower()
    if letter := {"'s": "s", "’s": "s", "to": "t", "her": "y"}.get(word):
        return ord(letter)
    return ord("G" if word.endswith("ing") else "E" if word.endswith(("ed", "en")) else "V")
