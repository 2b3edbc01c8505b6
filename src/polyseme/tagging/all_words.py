"""The all-words XML and key files of Raganato, Camacho-Collados and Navigli (2017)."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from polyseme.documents.decoding import AnyPath, format_suffix, open_bytes, read_lines
from polyseme.documents.files import find_files
from polyseme.errors import InputError, NotFoundError
from polyseme.tagging.results import TaggedWord
from polyseme.tagging.tokenized import Rows, TokenizedText, blank_columns
from polyseme.tagging.writers import Tagged
from polyseme.text.codes import language_code
from polyseme.text.pos import universal_tag, word_class

SUFFIX, GOLD_SUFFIX = ".data.xml", ".gold.key.txt"

_SENTENCES_A_TEXT = 1000
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def is_named(path: AnyPath) -> bool:
    """Whether its name is that of an all-words file, which may be compressed."""
    return format_suffix(path) == ".xml" and SUFFIX in Path(path).name.lower()


def stated_language(paths: Iterable[AnyPath]) -> str | None:
    """That of the first all-words file among these files and folders, if it names one."""
    files = find_files(filter(os.path.exists, paths), lambda _: None)
    for file in files:
        if is_named(file.path) and file.size:  # A pipe cannot be read twice.
            return next(map(_language, read_elements(file.path, "sentence")), None)
    return None


def read_all_words(path: AnyPath, language: str | None = None) -> Iterator[TokenizedText]:
    """One for each <text>, or several for a very long one. The tokens to tag have ids.

    Text that is marked as being in another language than `language` is refused.
    """

    def checked(sentence: Any) -> Any:
        if language and (stated := _language(sentence)) not in (None, language_code(language)):
            raise InputError(
                f'{path} is marked as "{stated}", and would be read as "{language}". '
                f'Give `language="{stated}"` and a lexicon of that language, or correct the file.'
            )
        return sentence

    sentences = (
        (element.getparent(), rows)
        for element in map(checked, read_elements(path, "sentence"))
        if (rows := _rows(element))[1]
    )
    text = None
    for parent, group in groupby(sentences, itemgetter(0)):
        name, offset = str(path) if parent is None else parent.get("id", str(path)), 0
        while batch := [rows for _, rows in islice(group, _SENTENCES_A_TEXT)]:
            yield (text := TokenizedText.of(name, offset, batch))
            offset += len(text.text)
    if text is None:
        raise InputError(f"{path} is not an all-words file: it has no <sentence> with words.")


def read_elements(path: AnyPath, tag: str, *, recover: bool = False) -> Iterator[Any]:
    """The elements of one name in an XML file. Each is emptied once the next is asked for."""
    from lxml import etree

    options: dict[str, Any] = {"resolve_entities": False, "recover": recover}
    with open_bytes(path) as stream:
        try:
            for _, element in etree.iterparse(stream, tag=tag, **options):
                yield element
                element.clear()
        except etree.XMLSyntaxError as error:
            raise InputError(f"{path} is not well-formed XML: {error.msg}.") from error


def _language(sentence: Any) -> str | None:
    marks = (one.get("lang") or one.get(_XML_LANG) for one in (sentence, *sentence.iterancestors()))
    return next(map(language_code, filter(None, marks)), None)


def _rows(sentence: Any) -> Rows:
    cells = []
    for number, word in enumerate(sentence.iter("wf", "instance"), 1):
        tag = universal_tag(word_class(word.get("pos")))
        columns = blank_columns(number, _cell(word.text), _cell(word.get("lemma")), tag)
        cells.append((columns, word.get("id", "") if word.tag == "instance" else ""))
    name = "_".join(sentence.get("id", "").split())
    return [f"# sent_id = {name}"] * bool(name), cells


def _cell(text: str | None) -> str:
    return " ".join((text or "").split()) or "_"


def read_keys(path: AnyPath) -> dict[str, set[str]]:
    """Lines of an instance's id and then its right sense keys. An id may have several lines."""
    keys = defaultdict[str, set[str]](set)
    for number, line in enumerate(read_lines(path), 1):
        if fields := line.split():
            if len(fields) < 2:
                raise InputError(f"{path}, line {number}, needs an id and then a sense key.")
            keys[fields[0]].update(map(str.lower, fields[1:]))
    if not keys:
        raise InputError(f"{path} has no keys.")
    return dict(keys)


def key_lines(passages: Iterable[Tagged]) -> Iterator[str]:
    for passage in passages:
        instances = passage.instances()
        if passage.words and not instances:
            raise InputError("Key lines need the ids of an all-words file: -f NAME.data.xml.")
        yield "".join(f"{instances[word.start]} {key_of(word)}\n" for word in passage.words)


def key_of(word: TaggedWord) -> str:
    """Where the lexicon has no sense keys, the synset's name, as one field."""
    return word.sense_key or "_".join(word.synset.name.split())


def gold_beside(data: Path, fix: str) -> Path:
    gold = data.with_name(data.name.partition(SUFFIX)[0] + GOLD_SUFFIX)
    if not gold.exists():
        raise NotFoundError(f"There is no {gold.name} beside {data}. {fix}")
    return gold
