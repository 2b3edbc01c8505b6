"""Texts in which people have marked words with senses, or to which they have given key phrases."""

import html
import re
import zipfile
from pathlib import Path
from typing import NamedTuple

import polyseme as ps
from benchmarks.corpora import json_lines

_INSTANCE = re.compile(r'(?s)<instance id="(.+?)">\s*<context>(.*?)<head>(.*?)</head>(.*?)</')


class Use(NamedTuple):
    word: str
    text: str
    start: int
    end: int
    senses: list[str]
    """Sense keys or synset ids, of which any is right."""


def task13(data: Path) -> list[Use]:
    """The contexts of SemEval-2013 task 13 (Jurgens and Klapaftis) that have one sense."""
    folder = data / "induction/semeval2013-task13"
    lines = (folder / "keys/gold/all.singlesense.key").read_text("utf-8").splitlines()
    keys = {id: key.partition("/")[0] for _, id, key, *_ in map(str.split, lines)}
    contexts = folder / "contexts/senseval2-format/semeval-2013-task-13-test-data.senseval2.xml"
    uses = []
    for id, *parts in _INSTANCE.findall(contexts.read_text("utf-8")):
        if id in keys:
            before, head, after = (" ".join(html.unescape(part).split()) for part in parts)
            start, text = len(before) + 1, f"{before} {head} {after}"
            uses.append(Use(id.partition(".")[0], text, start, start + len(head), [keys[id]]))
    return uses


def sense_tagged(path: Path) -> list[Use]:
    """JSON Lines with a `text` and its `words`, each with `start`, `end` and `synsets`."""
    return [
        Use(row["text"][w["start"] : w["end"]], row["text"], w["start"], w["end"], w["synsets"])
        for row in json_lines(path)
        for w in row["words"]
    ]


def raw_f1(tagger: ps.Tagger, uses: list[Use]) -> float:
    """In percent. The tagger gets only the texts, and an answer counts on the exact span."""
    texts = list(dict.fromkeys(use.text for use in uses))
    found = {
        (text, word.start, word.end): word
        for text, words in zip(texts, tagger.pipe(texts), strict=True)
        for word in words
    }
    right = [
        word.sense_key in use.senses or word.synset.id in use.senses
        for use in uses
        if (word := found.get((use.text, use.start, use.end)))
    ]
    return 200 * sum(right) / (len(uses) + len(right))


def key_phrases(path: Path) -> list[tuple[str, str]]:
    """Each text of one of Campos et al.'s archives, and its key phrases, one a line."""
    with zipfile.ZipFile(path) as archive:
        names = sorted(Path(name).stem for name in archive.namelist() if name.endswith(".key"))
        files = ((f"docsutf8/{name}.txt", f"keys/{name}.key") for name in names)
        return [tuple(archive.read(f"{path.stem}/{f}").decode() for f in pair) for pair in files]
