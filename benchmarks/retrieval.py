"""Test collections for search, as documents, queries and judgements."""

import json
import random
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from polyseme.text.languages import get_language


class Collection(NamedTuple):
    name: str
    language: str
    documents: dict[str, str]
    queries: dict[str, str]
    judgements: dict[str, dict[str, int]]


def cranfield(data: Path) -> Collection:
    """Grades 1 to 4 are all relevant, and -1 is not. Queries are numbered by their position."""
    files = _members(data / "retrieval" / "cran.tar.gz")
    judgements: dict[str, dict[str, int]] = {}
    for query, document, grade in map(str.split, files["cranqrel"].splitlines()):
        judgements.setdefault(query, {})[document] = int(int(grade) > 0)
    documents, queries = _smart(files["cran.all.1400"]), _smart(files["cran.qry"])
    return Collection("Cranfield", "en", documents, queries, judgements)


def med(data: Path) -> Collection:
    files = _members(data / "retrieval" / "med.tar.gz")
    judgements: dict[str, dict[str, int]] = {}
    for query, _, document, _ in map(str.split, files["MED.REL"].splitlines()):
        judgements.setdefault(query, {})[document] = 1
    return Collection("MED", "en", _smart(files["MED.ALL"]), _smart(files["MED.QRY"]), judgements)


def questions(name: str, language: str, path: Path) -> Collection:
    """A file in SQuAD's format, where each question is to find its own paragraph."""
    collection = Collection(name, language, {}, {}, {})
    ids: dict[str, str] = {}
    for paragraph in _paragraphs(path):
        document = ids.setdefault(paragraph["context"], str(len(ids) + 1))
        collection.documents[document] = paragraph["context"]
        for question in paragraph["qas"]:
            query = str(len(collection.queries) + 1)
            collection.queries[query] = question["question"]
            collection.judgements[query] = {document: 1}
    return collection


def known_items(collection: Collection) -> Collection:
    """Queries of two to four words, remembered from one stretch of the document that is sought."""
    draw, rules = random.Random(0), get_language(collection.language)
    known = collection._replace(name=f"{collection.name}, known items", queries={}, judgements={})
    for id, text in draw.sample(list(collection.documents.items()), 400):
        if len(words := [word for word in rules.split(text) if rules.form(word).terms]) > 12:
            start = draw.randrange(len(words) - 12)
            known.queries[id] = " ".join(draw.sample(words[start : start + 12], draw.randint(2, 4)))
            known.judgements[id] = {id: 1}
    return known


def _paragraphs(path: Path) -> Iterator[dict]:
    for article in json.loads(path.read_bytes())["data"]:
        yield from article["paragraphs"]


def _members(path: Path) -> dict[str, str]:
    with tarfile.open(path) as archive:
        return {member.name: archive.extractfile(member).read().decode() for member in archive}


def _smart(text: str) -> dict[str, str]:
    """The text of each record. Cranfield's begins with its title."""
    records = re.split(r"(?m)^\.I .*\n", text)[1:]
    return {
        str(n): " ".join(record.partition(".W")[2].split()) for n, record in enumerate(records, 1)
    }
