"""Joining wordnets to each other, through the Collaborative Interlingual Index and sense keys."""

from collections import Counter, defaultdict

import numpy as np

from polyseme.lexicon.draft import Draft, DraftSynset
from polyseme.lexicon.layout import PARTS_OF_SPEECH, Tables, items_of


def counterparts(ours: Tables, theirs: Tables) -> np.ndarray:
    """For each of our synsets, the number of theirs that means the same, or -1."""
    if ours.store.fingerprint == theirs.store.fingerprint:
        return np.arange(len(ours.ids), dtype=np.int32)
    numbers = {ili: number for number, ili in reversed(list(enumerate(theirs.ilis))) if ili}
    found = np.array([numbers.get(ili, -1) for ili in ours.ilis], np.int32)
    keys = defaultdict(list)
    for sense in np.flatnonzero(found[ours.sense_synsets] < 0).tolist():
        keys[int(ours.sense_synsets[sense])].append(ours.sense_keys[sense])
    for number, synset_keys in keys.items():
        found[number], _ = _most_keyed(synset_keys, theirs)
    return found


def borrow_ilis(draft: Draft, princeton: Tables) -> None:
    """Give each of Princeton's interlingual ids to the synset that has most of its sense keys."""
    claims = defaultdict(list)
    for place, synset in enumerate(draft.synsets):
        number, votes = _most_keyed([sense.key for sense in synset.senses], princeton)
        if number >= 0:
            is_same = synset.definition == princeton.definitions[number]
            claims[number].append((-is_same, -votes, place))
    for number, claimants in claims.items():
        draft.synsets[min(claimants)[-1]].ili = princeton.ilis[number]


def put_on_princeton(draft: Draft, princeton: Tables) -> None:
    """Give a draft all of Princeton's synsets, in their order, with their names and relations.

    The draft's synsets take the places of those with the same interlingual id, and keep their own
    ids, words and glosses. Any others come last.
    """
    synsets = _wordless(princeton)
    vacant = {synset.ili: number for number, synset in enumerate(synsets)}
    counts = princeton.synset_counts().astype(int).tolist()
    for own in draft.synsets:
        if (number := vacant.pop(own.ili, -1)) < 0:
            synsets.append(own)
            continue
        synset = synsets[number]
        synset.id, synset.senses = own.id, own.senses
        synset.definition = own.definition or synset.definition
        synset.examples = own.examples or synset.examples
        if draft.format == "omw":  # It lists senses in no order, and English counts beat none.
            for sense in own.senses:
                sense.rank = -sense.count * 2**20 - counts[number]
    direct, lexical, owner = princeton.synset_links, princeton.sense_links, princeton.sense_synsets
    draft.synsets = synsets
    # Princeton's links between English words, such as antonyms, pass to their synsets.
    draft.inherited_links = np.r_[
        np.c_[direct.owners(), direct.values],
        np.c_[owner[lexical.owners()], lexical.values[:, 0], owner[lexical.values[:, 1]]],
    ]


def _wordless(tables: Tables) -> list[DraftSynset]:
    poses = np.where(tables.satellites, "s", np.array(list(PARTS_OF_SPEECH))[tables.synset_pos])
    lexnames = np.array(tables.store.meta["lexnames"], object)[tables.synset_lexnames]
    glosses = tables.definitions, map(items_of, tables.examples)
    rows = zip(
        tables.ids, poses.tolist(), *glosses, lexnames, tables.ilis, tables.names, strict=True
    )
    return [DraftSynset(id, pos, [], *rest) for id, pos, *rest in rows]


def _most_keyed(keys: list[str], tables: Tables) -> tuple[int, int]:
    """The synset that has most of these sense keys, and how many it has; or -1 and 0."""
    senses = [tables.sense_keys.find(key) for key in keys if "%" in key]
    votes = Counter(tables.sense_synsets.data[sense] for sense in senses if sense >= 0)
    return votes.most_common(1)[0] if votes else (-1, 0)
