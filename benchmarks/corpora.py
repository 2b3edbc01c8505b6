"""The plain texts that profiles are counted from."""

import gzip
import json
import re
import tarfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from zlib import crc32

import polyseme as ps
from polyseme import Document

ENGLISH = ("brown", "gutenberg", "reuters", "abc", "movie_reviews", "state_union", "webtext")

_BROWN_TAG = re.compile(r"/[^/\s]*(?=\s|$)")
_NOTES = ("README", "CONTENTS", "cats.txt", "stopwords")


def english_documents(names: tuple[str, ...] = ENGLISH) -> Iterator[Document]:
    """About 7 million words, from seven of NLTK's corpora. Set NLTK_DATA to where they are."""
    import nltk

    for corpus in names:
        for path in sorted(Path(str(nltk.data.find(f"corpora/{corpus}"))).rglob("*")):
            if path.is_file() and path.name not in _NOTES:
                text = path.read_text("latin-1")
                if corpus == "brown":
                    text = re.sub(r"\n+\t?", "\n", _BROWN_TAG.sub("", text).replace("\n\n\n", "\f"))
                yield Document(f"{corpus}/{path.name}", text.replace("\f", "\n\n"))


def english_split(names: tuple[str, ...] = ENGLISH) -> tuple[list[str], list[str], list[str]]:
    """Runs of 40 paragraphs, dealt out: 90% to count from, 5% to tune on and 5% to test on."""
    from polyseme.documents import split_paragraphs

    parts: tuple[list[str], ...] = ([], [], [])
    for document in english_documents(names):
        paragraphs = [paragraph.text for paragraph in split_paragraphs(document.text)]
        for start in range(0, len(paragraphs), 40):
            lot = crc32(f"{document.id}{start}".encode()) % 20
            parts[{1: 1, 0: 2}.get(lot, 0)].append("\n\n".join(paragraphs[start : start + 40]))
    return parts


def wordnet_glosses() -> list[str]:
    """WordNet's definitions and examples: over a million words, in paragraphs of eight synsets."""
    glosses = [". ".join([s.definition, *s.examples]) + "." for s in ps.wordnet().all_synsets()]
    return [" ".join(glosses[start : start + 8]) for start in range(0, len(glosses), 8)]


def german_articles(data: Path, count: int) -> list[str]:
    with tarfile.open(data / "corpora/dewiki.tar.gz") as archive:
        files = islice(filter(tarfile.TarInfo.isfile, archive), count)
        return [archive.extractfile(file).read().decode() for file in files]


def json_lines(path: Path) -> list[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        return [json.loads(line) for line in file]


def chinese_documents(data: Path) -> Iterator[Document]:
    for article in json.loads((data / "corpora/cmrc2018_dev.json").read_text("utf-8"))["data"]:
        yield from (Document(part["id"], part["context"]) for part in article["paragraphs"])


def documents(texts: list[str]) -> list[Document]:
    return [Document(str(number), text) for number, text in enumerate(texts)]
