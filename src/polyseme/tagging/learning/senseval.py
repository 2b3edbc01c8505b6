"""The labelled words of Senseval's two kinds of XML: lexical samples and all-words files."""

import re
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

from polyseme.documents.decoding import AnyPath
from polyseme.errors import InputError
from polyseme.tagging import all_words
from polyseme.tagging.learning.labelling import Example

_NO_SENSE = ("U", "P")
"""Senseval's answers for an unassignable sense and a proper name."""
_POS_SUFFIX = re.compile(r"[.-][nvajrp]$")


def read_senseval(path: AnyPath) -> Iterator[Example]:
    return _all_words(path) if all_words.is_named(path) else _lexical_sample(path)


def _all_words(path: AnyPath) -> Iterator[Example]:
    keys = all_words.read_keys(all_words.gold_beside(Path(path), "Put its keys there."))
    for text in all_words.read_all_words(path):
        for word in text.words():
            for key in sorted(keys.get(word.id, ())):
                _, start, end, lemma, _ = word.mark(text.offset)
                yield Example(text.text, key, lemma, start, end, f"{path}, {word.id}")


def _lexical_sample(path: AnyPath) -> Iterator[Example]:
    count = 0
    # The published files have bare ampersands and undeclared entities.
    for instance in all_words.read_elements(path, "instance", recover=True):
        if (context := instance.find("context")) is not None:
            count += 1
            yield from _instance(instance, context, f"{path}, line {instance.sourceline}")
    if not count:
        raise InputError(
            f"{path} is not Senseval XML: it has no <instance> with a <context>. "
            f"The name of an all-words file ends in {all_words.SUFFIX}."
        )


def _instance(instance: Any, context: Any, place: str) -> Iterator[Example]:
    item = next((lexelt.get("item") for lexelt in instance.iterancestors("lexelt")), None)
    word, start, end = _POS_SUFFIX.sub("", item or "") or None, None, None
    context = deepcopy(context)  # On its own, so that nothing else precedes the head.
    if (head := context.find(".//head")) is not None:
        start = sum(map(len, head.xpath("preceding::text()")))
        end = start + sum(map(len, head.xpath(".//text()")))
    text = "".join(context.xpath(".//text()"))
    for sense in [answer.get("senseid", "") for answer in instance.iter("answer")] or [""]:
        if sense not in _NO_SENSE:
            yield Example(text, sense, word, start, end, place)
