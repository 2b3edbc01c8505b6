"""Joining several wordnets of one language, which lie on Princeton's synsets, into one."""

from collections.abc import Sequence

from polyseme.errors import InputError
from polyseme.lexicon.draft import Draft, DraftSense, DraftSynset
from polyseme.lexicon.stores import princeton
from polyseme.text.codes import simplemma_code
from polyseme.text.folding import fold

_AGREEMENT = 1 << 19
"""Ranks a sense before any that fewer files list, and after any that a file has counted."""


def join(drafts: Sequence[Draft]) -> Draft:
    """The first takes in the others. Where they differ in a gloss or a spelling, it prevails."""
    size, first = len(princeton().ids), drafts[0]
    for draft in drafts:
        if not len(draft.inherited_links):
            raise InputError(
                f"{draft.name} is not a wordnet on Princeton's synsets, so it cannot be joined "
                "with others. Add it by itself."
            )
        if simplemma_code(draft.language) != simplemma_code(first.language):
            raise InputError(
                f'{first.name} is in the language "{first.language}" and {draft.name} in '
                f'"{draft.language}", so they cannot be joined. If one is wrong, give `language=`.'
            )
    unlinked = {synset.id: synset for synset in first.synsets[size:]}
    for draft in drafts[1:]:
        for ours, theirs in zip(first.synsets[:size], draft.synsets, strict=False):
            if theirs.senses:
                _take_in(ours, theirs)
        for theirs in draft.synsets[size:]:
            if (ours := unlinked.setdefault(theirs.id, theirs)) is not theirs:
                _take_in(ours, theirs)
        first.inflections += draft.inflections
    first.synsets[size:] = unlinked.values()
    for key in ("label", "license", "url"):
        if values := dict.fromkeys(draft.about[key] for draft in drafts if draft.about.get(key)):
            first.about[key] = " + ".join(values)
    # Wiktionary has one file for Bosnian, Croatian and Serbian.
    first.language = min((draft.language for draft in drafts), key=len)
    first.is_princeton = not unlinked
    return first


def _take_in(ours: DraftSynset, theirs: DraftSynset) -> None:
    known = {fold(sense.lemma): sense for sense in reversed(ours.senses)}
    agreed = {}
    for sense in theirs.senses:
        if same := known.get(fold(sense.lemma)):
            agreed[id(same)] = same, sense
        else:
            ours.senses.append(sense)
    for same, sense in agreed.values():
        _agree(same, sense)
    tables = princeton()
    if (number := tables.ilis.find(ours.ili) if ours.ili else -1) >= 0:
        is_english = ours.definition == tables.definitions[number]
        ours.definition = theirs.definition if is_english else ours.definition


def _agree(ours: DraftSense, theirs: DraftSense) -> None:
    ours.sources += 1
    ours.count, ours.rank = max(ours.count, theirs.count), min(ours.rank, theirs.rank) - _AGREEMENT
    ours.forms = list(dict.fromkeys([*ours.forms, *theirs.forms]))
    ours.roots = ours.roots or theirs.roots
