import re
from itertools import groupby
from typing import TYPE_CHECKING

import click

import polyseme as ps
from polyseme.cli import options, output

if TYPE_CHECKING:
    from rich.tree import Tree

_HEADINGS = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb", "u": "other"}
_SYNSET_NAME = re.compile(r"[.#][nvasru][.#]\d+$|\d{8}")


@click.command()
@click.argument("words", metavar="WORD", nargs=-1, required=True)
@options.pos
@options.lexicon
@options.lexicon_language
@options.as_json
def define(
    words: tuple[str, ...],
    pos: str | None,
    lexicon: str | None,
    language: str | None,
    as_json: bool,
) -> None:
    """Show what a word or phrase can mean.

    WORD may have any inflection, case or spacing, or be a synset's name, id or sense key.
    """
    word = " ".join(words)
    source = options.open_lexicon(lexicon, language)
    synsets = source.synsets(word, pos)
    if not synsets and (source.synset_number(word) >= 0 or _SYNSET_NAME.search(word)):
        synsets = [source.synset(word)]
    if not synsets:
        if word in source:
            raise ps.NotFoundError(f'"{word}" is no {_HEADINGS[str(pos)]}. Leave out --pos.')
        raise ps.NotFoundError(f'{source.name} has no word "{word}".{source.suggest(word)}')
    if as_json:
        output.print_json(synset.to_dict() for synset in synsets)
    else:
        output.show(_tree(word, synsets))


def _tree(word: str, synsets: "list[ps.Synset]") -> "Tree":
    from rich.tree import Tree

    tree = Tree(output.plain(word, "bold"), guide_style="dim")
    for pos, group in groupby(synsets, lambda synset: synset.pos):
        branch = tree.add(output.plain(_HEADINGS[pos], "italic"))
        for synset in group:
            label = output.synset_label(synset)
            for example in synset.examples:
                label.append("\n").append(output.plain(f"“{example}”", "dim italic"))
            branch.add(label)
    return tree
