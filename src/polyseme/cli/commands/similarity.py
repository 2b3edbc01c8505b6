from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import click

import polyseme as ps
from polyseme.cli import options, output
from polyseme.cli.measuring import closest_column, measure_options
from polyseme.progress import progress

_SHOWN_APART = {"a", "b", "score", "synset_a", "synset_b", "measure"}
_SHOWN_APART |= {"definition_a", "definition_b", "path", "ancestor"}


@click.command()
@click.argument("words", metavar="[A B]", nargs=-1)
@click.option("--pairs", metavar="FILE", help="A table with two words a row, or - for stdin.")
@click.option("--matrix", metavar="FILE", help="A word a line: print all their scores as CSV.")
@click.option("--explain", is_flag=True, help="Show the senses and the path between them.")
@measure_options
@options.encoding
@options.jobs
@options.as_json
def similarity(
    words: tuple[str, ...],
    pairs: str | None,
    matrix: str | None,
    explain: bool,
    how: dict[str, Any],
    encoding: str | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Score how close two words or senses are.

    A and B are words, quoted phrases, or synsets such as dog.n.01.
    """
    from polyseme import measures

    if (len(words), pairs is not None, matrix is not None) not in ((2, 0, 0), (0, 1, 0), (0, 0, 1)):
        raise ps.InputError('Give two words (quote a phrase: "ice cream"), --pairs or --matrix.')
    reading = {"encoding": encoding, "language": (how["profiles"] or how["lexicon"]).language}
    if matrix is not None:
        if explain:
            raise ps.InputError("A matrix has no explanations. Use --explain with --pairs.")
        _print_matrix(matrix, reading, how | {"jobs": jobs}, as_json)
        return
    if pairs is None:
        found: Any = [measures.compare(words[0], words[1], **how)]
    else:
        rows = ((pair.a, pair.b) for pair in measures.read_pairs(pairs, **reading))
        found = progress("Scoring", measures.comparisons(rows, jobs=jobs, **how), unit=" pairs")
    records = (comparison.to_dict(explain=explain) for comparison in found)
    if explain and not as_json:
        for record in records:
            _show_explanation(record)
    else:
        senses = [f"{closest_column(how)}_{side}" for side in "ab"]
        output.print_records(records, ["a", "b", "score", *senses], as_json=as_json)
    if pairs is None and found[0].score is None:
        if how["profiles"]:
            why = "The profiles know too little of one of these words."
        else:
            why = "They have no common ancestor. The measure vector compares any two."
        output.note(why)


def _show_explanation(record: dict[str, Any]) -> None:
    from rich.tree import Tree

    score = "no score" if record["score"] is None else f"{record['score']:.3f}"
    tree = Tree(
        output.plain(f"{record['a']}, {record['b']}: {score} ({record['measure']})", "bold"),
        guide_style="dim",
    )
    for side in "ab" if "path" in record else ():
        label = output.plain("").append(output.plain(record[f"synset_{side}"], "bold cyan"))
        tree.add(label.append(output.plain("  " + record[f"definition_{side}"])))
    if path := record.get("path"):
        top = path.index(record["ancestor"]) + 1
        route = " ↓ ".join([" ↑ ".join(path[:top]), *path[top:]])
        tree.add(output.plain(f"path: {route}"))
    for name, value in record.items():
        if name not in _SHOWN_APART:
            tree.add(output.plain(f"{name.replace('_', ' ')}: {_fact(value)}"))
    output.show(tree)


def _fact(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def _print_matrix(path: str, reading: dict[str, Any], how: dict[str, Any], as_json: bool) -> None:
    from polyseme.documents.tables import write_csv
    from polyseme.measures import similarity_blocks
    from polyseme.measures.pair_files import read_terms

    words = read_terms(path, **reading)

    def rows() -> Iterator[tuple[str, list[float | None]]]:
        for cut, block in similarity_blocks(words, words, **how):
            for word, row in zip(words[cut], block, strict=True):
                scores = row.astype(float).round(6).tolist()
                yield word, [score if score == score else None for score in scores]

    counted = progress("Scoring", rows(), total=len(words), unit=" words")
    if as_json:
        output.print_json({"word": word, "scores": scores} for word, scores in counted)
    else:
        text: Any = SimpleNamespace(write=output.write)
        write_csv(text, ["", *words], ([word, *scores] for word, scores in counted))
