"""Write the supplement's file of what Open English WordNet adds to WordNet 3.0.

python -m training.oewn english-wordnet-2024.xml.gz
"""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from polyseme import Lexicon, Synset, wordnet
from polyseme.storage import PACKAGE_DATA
from polyseme.text.folding import fold

FIRST_NUMBER = 71
"""Names count from here, well above WordNet's and those of the other files."""
KEYS = {
    "hypernyms": "hypernym",
    "instance_hypernyms": "instance_of",
    "similar_tos": "similar_to",
    "topic_domains": "topic",
}
RELATIONS = (
    *("antonyms", "derivationally_related_forms", "pertainyms", "also_sees", "verb_groups"),
    *("part_holonyms", "member_holonyms", "substance_holonyms", "causes", "entailments"),
    *("part_meronyms", "member_meronyms", "substance_meronyms", "region_domains", "usage_domains"),
)
"""Not hyponyms: no synset of WordNet 3.0 gets a new ancestor."""
HEAD = """\
# What Open English WordNet {version} adds to WordNet 3.0: new synsets, and new words of old ones.
# By the Open English WordNet team, under CC BY 4.0. Selected and renamed by training/oewn.py.
"""


def counterpart(synset: Synset) -> Synset | None:
    """One that has only moved to another lexicographer file has new keys, but its old gloss."""
    namesakes = (old for lemma in synset.lemmas for old in wordnet().synsets(lemma, synset.pos))
    same = (old for old in namesakes if fold(old.definition) == fold(synset.definition))
    return synset.counterpart() or next(same, None)


def entries(oewn: Lexicon) -> Iterator[tuple[str, dict[str, Any]]]:
    synsets = sorted(oewn.all_synsets(), key=lambda synset: synset.id)
    old = {synset: twin for synset in synsets if (twin := counterpart(synset))}
    names, uses = {synset: twin.name for synset, twin in old.items()}, Counter()
    for synset in (new := [synset for synset in synsets if synset not in old]):
        stem = f"{synset.lemmas[0].lower()}.{synset.pos}"
        names[synset] = f"{stem}.{FIRST_NUMBER + uses[stem]}"
        uses[stem] += 1
    for synset in new:
        yield names[synset], fields(synset, names)
    added: dict[str, list[str]] = {}
    for synset, twin in old.items():
        if synset.pos == twin.pos and (words := new_words(synset, twin)):
            added.setdefault(names[synset], []).extend(words)
    for name, words in sorted(added.items()):
        yield name, {"words": list(dict.fromkeys(words))}


def fields(synset: Synset, names: dict[Synset, str]) -> dict[str, Any]:
    def targets(relation: str) -> list[str]:
        found = (names[one] for one in getattr(synset, relation)())
        return [name for name in dict.fromkeys(found) if name != names[synset]]

    links = {key: targets(relation) for relation, key in KEYS.items()}
    if not synset.is_satellite:  # A head's satellites name it themselves.
        del links["similar_to"]
    return {
        "words": [lemma.replace("_", " ") for lemma in synset.lemmas],
        **{key: found[0] if len(found) == 1 else found for key, found in links.items()},
        "definition": synset.definition,
        "examples": synset.examples,
        "forms": synset.senses[0].forms,
        "lexname": synset.lexname,
        "ili": synset.ili,
        "relations": {name: found for name in RELATIONS if (found := targets(name))},
    }


def new_words(synset: Synset, twin: Synset) -> list[str]:
    """Not a sense that has only moved here, nor a spelling that a lookup finds already."""
    known = wordnet().tables.sense_keys
    return [
        sense.lemma.replace("_", " ")
        for sense in synset.senses
        if known.find(sense.key or "") < 0 and fold(sense.lemma) not in map(fold, twin.lemmas)
    ]


def toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


@click.command()
@click.argument("release", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(release: Path) -> None:
    """RELEASE is Open English WordNet in WN-LMF."""
    oewn = Lexicon.load(release)
    lines = [HEAD.format(version=oewn.about["version"])]
    for name, given in entries(oewn):
        lines.append(f"\n[{toml(name)}]\n")
        lines += (f"{key} = {toml(value)}\n" for key, value in given.items() if value)
    (PACKAGE_DATA / "supplement" / "oewn.toml").write_text("".join(lines), "utf-8", newline="\n")


if __name__ == "__main__":
    main()
