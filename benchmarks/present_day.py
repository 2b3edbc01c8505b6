"""Present-day English with model-labelled senses: new words, new and old senses, and names.

`python -m benchmarks.present_day [METHOD] [--test] [--errors]` scores the development file or, with
`--test`, the one that nothing is tuned on.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import click

import polyseme as ps

TEST = Path(__file__).with_name("present-day.txt")
DEVELOPMENT = Path(__file__).with_name("present-day-dev.txt")
SURE = 0.8

_MARK = re.compile(r"\[([^|\]]+)\|(?:(new|name):[^|\]]*\|?)?([^\]]*)\]")


class Answer(NamedTuple):
    text: str
    kind: str
    """old, new or name."""
    wanted: list[str]
    given: str | None
    confidence: float

    @property
    def is_right(self) -> bool:
        """No tag is right for a name, and for a sense that the lexicon lacks."""
        if self.given is None:
            return self.kind == "name" or not self.wanted
        return self.given in self.wanted


def answers(tagger: ps.Tagger, path: Path) -> Iterator[Answer]:
    """The tagger gets the raw paragraphs. A tag counts on the exact span.

    Where no tag is right, one on a longer span is wrong, and so is one on a part of a name.
    """
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        words = list(tagger(_MARK.sub(r"\1", line)))
        for mark in _MARK.finditer(line):
            written, kind, wanted = mark[1], mark[2] or "old", [*filter(None, mark[3].split(","))]
            start = len(_MARK.sub(r"\1", line[: mark.start()]))
            end = start + len(written)
            met = [word for word in words if word.start < end and start < word.end]
            if kind != "name":
                met = [word for word in met if word.start <= start and end <= word.end]
            if not met:
                yield Answer(written, kind, wanted, None, 0.0)
            elif (met[0].start, met[0].end) == (start, end):
                yield Answer(written, kind, wanted, met[0].synset.name, met[0].confidence)
            else:  # It may be right of its own span, so it is not counted as sure and wrong.
                yield Answer(written, kind, wanted, f"{met[0].text}: {met[0].synset.name}", 0.0)


def scores(found: list[Answer]) -> dict[str, float]:
    """In percent of all the marks, or of those of one kind."""
    shares = {"right": mean(answer.is_right for answer in found)}
    for kind, name in (("old", "old senses"), ("new", "new senses"), ("name", "names")):
        shares[f"right, {name}"] = mean(answer.is_right for answer in found if answer.kind == kind)
    shares[f"wrong at a confidence of {SURE} or more"] = mean(
        not answer.is_right and answer.confidence >= SURE for answer in found
    )
    return {name: 100 * share for name, share in shares.items()}


@click.command()
@click.argument("method", default="fast")
@click.option("--test", is_flag=True, help="Score the test file.")
@click.option("--errors", is_flag=True, help="List the wrong answers of the development file.")
def main(method: str, test: bool, errors: bool) -> None:
    if test and errors:
        raise click.UsageError("Study the errors of the development file only.")
    found = list(answers(ps.Tagger(method, lexicon="english"), TEST if test else DEVELOPMENT))
    for answer in found if errors else ():
        if not answer.is_right:
            text, kind, wanted, given, confidence = answer
            click.echo(f"{text} ({kind}): {given} {confidence:.2f}, not {','.join(wanted) or None}")
    click.echo(f"{len(found)} words")
    for name, share in scores(found).items():
        click.echo(f"{share:5.1f}%  {name}")


if __name__ == "__main__":
    main()
