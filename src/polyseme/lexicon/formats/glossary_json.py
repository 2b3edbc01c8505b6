"""A glossary as records, and the shapes in which people write those as JSON."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from polyseme.columns import present, records_of
from polyseme.documents.tables import Table
from polyseme.errors import InputError
from polyseme.lexicon.formats.source import Source
from polyseme.text.folding import fold

_VISIBLE = re.compile(r"\S")
_SURROGATE = re.compile("[\ud800-\udfff]")


def table_of(records: Iterable[Mapping[str, Any]], name: str) -> Table:
    """A column for each key. The items of a list become the lines of a cell."""
    rows = []
    for number, record in enumerate(records_of(records), 1):
        if not isinstance(record, Mapping):
            raise InputError(f'{name}, row {number}: expected {{"word": ...}}.')
        rows.append({fold(str(key)): _cell(value) for key, value in record.items()})
        if any(map(_SURROGATE.search, rows[-1].values())):
            raise InputError(f"{name}, row {number}: half of a surrogate pair is not text.")
    header = list(dict.fromkeys(chain.from_iterable(rows)))
    if len(header) > 1000:
        raise InputError(f"{name} has over 1,000 different keys. Is it a glossary?")
    cells = ([row.get(key, "") for key in header] for row in rows)
    return Table(name, enumerate(chain([header], cells)), header)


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


def _cell(value: Any) -> str:
    is_list = isinstance(value, list | tuple)
    items = present(value if is_list else [value])
    # Nested values are somebody else's metadata.
    texts = [" ".join(str(item).split()) for item in items if isinstance(item, str | int | float)]
    return "".join(f"{text}\n" for text in texts) if is_list else "".join(texts)


def _values(source: Source) -> list[Any]:
    text = "\n".join(line for _, line in source.lines())
    values, end, decoder = [], 0, json.JSONDecoder(object_pairs_hook=_with_repeats)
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


def _with_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """People repeat a word to give it a second sense, and `dict` would keep only the last."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        found[key] = [*_listed(found[key]), *_listed(value)] if key in found else value
    return found


def _has(value: Any, keys: Collection[str]) -> bool:
    return isinstance(value, dict) and any(fold(key) in keys for key in value)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
