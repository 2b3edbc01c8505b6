"""The shapes in which people write a glossary as JSON, as plain records."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from polyseme.errors import InputError
from polyseme.lexicon.formats.source import Source
from polyseme.text.folding import fold

_VISIBLE = re.compile(r"\S")


def json_records(
    source: Source, words: Collection[str], definitions: Collection[str]
) -> Iterator[Any]:
    """From lists of records, JSON Lines, or an object from each word to its meanings.

    `words` and `definitions` are the keys that a record may have for those.
    """
    values = _values(source)
    if len(values) == 1 and isinstance(whole := values[0], dict):
        if lists := [v for v in whole.values() if isinstance(v, list) and v and _has(v[0], words)]:
            values = lists
        elif not (_has(whole, words) and _has(whole, definitions)):
            values = [{"word": word, "senses": _listed(senses)} for word, senses in whole.items()]
    for record in (record for value in values for record in _listed(value)):
        if isinstance(record, dict) and isinstance(record.get("senses"), list):
            for sense in record.pop("senses"):
                yield record | (sense if isinstance(sense, dict) else {"definition": sense})
        else:
            yield record


def _values(source: Source) -> list[Any]:
    text = "\n".join(line for _, line in source.lines())
    values, end, decoder = [], 0, json.JSONDecoder()
    try:
        while start := _VISIBLE.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source.path}, line {error.lineno}, is not valid JSON ({error.msg}). Mend it."
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{source.path} has JSON too deep or too long for a glossary.") from error
    return values


def _has(value: Any, keys: Collection[str]) -> bool:
    return isinstance(value, dict) and any(fold(key) in keys for key in value)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
