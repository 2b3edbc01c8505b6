from typing import TYPE_CHECKING

import click

import polyseme as ps
from polyseme.cli import options, output

if TYPE_CHECKING:
    from rich.tree import Tree

    from polyseme.lexicon.lexicon import Step

_LARGEST_TREE = 2000
"""More synsets than this are printed as a table: their tree would be slow, and too deep to read."""
_COLUMNS = ("synset", "relation", "depth", "source", "definition")


@click.command()
@click.argument("name", metavar="SYNSET")
@click.option(
    "--relation",
    "-r",
    "relations",
    multiple=True,
    help="Such as hypernyms, hyponyms, meronyms or antonyms. May be repeated.  [default: all]",
)
@click.option(
    "--depth",
    type=click.IntRange(min=0),
    default=1,
    show_default=True,
    help="Steps to follow. 0 follows the relation to its end.",
)
@options.lexicon
@options.lexicon_language
@options.as_json
def related(
    name: str,
    relations: tuple[str, ...],
    depth: int,
    lexicon: str | None,
    language: str | None,
    as_json: bool,
) -> None:
    """Show the synsets that a synset is related to.

    SYNSET is a name (dog.n.01), an id (02084071-n) or a sense key.
    """
    source = options.open_lexicon(lexicon, language)
    start = source.synset(name)
    if not relations:  # Instances come with hypernyms and hyponyms.
        relations = tuple(name for name in source.relations if not name.startswith("instance_"))
    walks = {relation: list(start.walk(relation, depth or None)) for relation in relations}
    steps = [step for walk in walks.values() for step in walk]
    if as_json or len(steps) > _LARGEST_TREE:
        records = (
            step.synset.to_dict()
            | {"relation": step.relation, "depth": step.depth, "source": step.source.name}
            for step in steps
        )
        output.print_records(records, _COLUMNS, as_json=as_json)
    else:
        output.show(_tree(start, walks))


def _tree(start: "ps.Synset", walks: "dict[str, list[Step]]") -> "Tree":
    from rich.tree import Tree

    tree = Tree(output.synset_label(start), guide_style="dim")
    for relation, steps in walks.items():
        if steps or len(walks) == 1:
            heading = ("" if steps else "no ") + relation.replace("_", " ")
            nodes = {start: tree.add(output.plain(heading, "italic"))}
            for step in steps:
                nodes[step.synset] = nodes[step.source].add(output.synset_label(step.synset))
    return tree
