"""Scoring a tagger on all-words files, as the scorer of Raganato et al. (2017) does."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.documents.decoding import AnyPath
from polyseme.errors import InputError, NotFoundError, PolysemeWarning
from polyseme.lexicon import Lexicon, wordnet
from polyseme.progress import progress
from polyseme.tagging import TaggedWord, Tagger
from polyseme.tagging.files import tag_tokenized
from polyseme.tagging.tokenized import gold_beside, read_all_words, read_keys
from polyseme.tagging.writers import key_of

_BINS = 10
_POS_NAMES = {"1": "nouns", "2": "verbs", "3": "adjectives", "5": "adjectives", "4": "adverbs"}


def evaluate_wsd(
    tagger: Tagger, data: AnyPath, gold: AnyPath | None = None, *, raw: bool = False
) -> list[dict[str, Any]]:
    """Scores in percent: for all items, and each source, part of speech and kind of rare sense.

    With `raw`, the tagger sees only the tokens joined by spaces, and must find each span itself.
    """
    data = _data_file(Path(data))
    truths = read_keys(gold or gold_beside(data, "Name the keys with `gold=`."))
    synsets = _gold_synsets(truths, tagger.lexicon)
    words = _raw_words(tagger, data) if raw else _marked_words(tagger, data)
    answers = {
        item: (
            key_of(word).lower() in truths.get(item, ())
            or word.synset.index in synsets.get(item, ()),
            word.confidence,
        )
        for item, word in progress("Tagging", words, total=len(truths))
    }
    if answers and truths.keys().isdisjoint(answers):
        raise InputError(f"The gold keys are not those of {data}: no id is in both. See `gold=`.")
    return [_scores(part, items, answers) for part, items in _parts(truths).items() if items]


def _gold_synsets(truths: dict[str, set[str]], lexicon: Lexicon) -> dict[str, set[int]]:
    """The synsets of keys such as 08420278-n. A sense key names one word's sense, and no more."""
    keys = set[str]().union(*truths.values())
    numbers = {key: number for key in keys if (number := lexicon.synset_number(key)) >= 0}
    names = ("_".join(name.lower().split()) for name in lexicon.tables.names)
    if not numbers and keys.isdisjoint(names):
        raise InputError(
            f"{lexicon.name} has none of the gold keys, such as {', '.join(sorted(keys)[:3])}. "
            "Give the `lexicon=` that they are from, or make them its sense keys or synset ids."
        )
    return {
        item: {numbers[key] for key in own if key in numbers and "%" not in key}
        for item, own in truths.items()
    }


def _calibration_error(confidences: np.ndarray, is_right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over ten bins of confidence."""
    bins = np.minimum((confidences * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, confidences - is_right)).sum() / len(bins))


def _data_file(path: Path) -> Path:
    found = sorted(path.glob("*.data.xml")) if path.is_dir() else [path] * path.exists()
    if len(found) != 1:
        raise NotFoundError(f"{path} is not a NAME.data.xml file, nor a folder with one such file.")
    return found[0]


def _marked_words(tagger: Tagger, data: Path) -> Iterator[tuple[str, TaggedWord]]:
    for passage in tag_tokenized(
        tagger, read_all_words(data, tagger.lexicon.language), "all-words"
    ):
        instances = passage.instances()
        yield from ((instances[word.start], word) for word in passage.words)


def _raw_words(tagger: Tagger, data: Path) -> Iterator[tuple[str, TaggedWord]]:
    for text in read_all_words(data, tagger.lexicon.language):
        words = {(word.start, word.end): word for word in tagger(text.text.replace("\n", " "))}
        for token in text.words():
            if token.id and (word := words.get(token.mark(text.offset)[1:3])):
                yield token.id, word


def _parts(truths: dict[str, set[str]]) -> dict[str, list[str]]:
    sources, classes = defaultdict(list), defaultdict(list)
    for item, keys in truths.items():
        if item.count(".") == 3:  # In a joined set, an id begins with the name of its source.
            sources[item.partition(".")[0]].append(item)
        classes[_POS_NAMES.get(min(keys).partition("%")[2][:1], "other")].append(item)
    return {"all": list(truths), **sources, **classes, **_rare_parts(truths)}


def _rare_parts(truths: dict[str, set[str]]) -> dict[str, list[str]]:
    tables = wordnet().tables
    find, counts, (starts, listed) = tables.sense_keys.find, tables.sense_counts, tables.word_senses
    firsts = set(listed[starts[:-1]].tolist())
    senses = {item: [n for n in map(find, keys) if n >= 0] for item, keys in truths.items()}
    if retired := sum(not own and "%" in min(truths[item]) for item, own in senses.items()):
        message = f"{retired:,} of {len(truths):,} items have only keys that WordNet 3.0 lacks."
        warnings.warn(message, PolysemeWarning, stacklevel=4)
    return {
        "not first sense": [i for i, own in senses.items() if own and firsts.isdisjoint(own)],
        "not in SemCor": [i for i, own in senses.items() if own and not counts[own].any()],
    }


def _scores(part: str, items: list[str], answers: dict[str, tuple[bool, float]]) -> dict[str, Any]:
    """`answers` has whether each is right, and its confidence."""
    answered = [answers[item] for item in items if item in answers]
    is_right, confidences = np.array(answered).reshape(-1, 2).T
    right = float(is_right.sum())
    error = round(_calibration_error(confidences, is_right), 4) if answered else None
    return {
        "part": part,
        "items": len(items),
        "answered": len(answered),
        "precision": round(100 * right / len(answered), 2) if answered else None,
        "recall": round(100 * right / len(items), 2),
        "f1": round(200 * right / (len(items) + len(answered)), 2),
        "calibration_error": error,
    }
