"""The options that choose a tagger, for every command that runs one."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

import polyseme as ps
from polyseme.cli import options

_OPTIONS = [
    click.option(
        "--method",
        default="fast",
        show_default=True,
        metavar="NAME",
        help="fast, accurate, first, lesk, joint-lesk, bayes or profiles.",
    ),
    options.lexicon,
    click.option(
        "--language",
        metavar="CODE",
        help="The text's language. Without --lexicon, the lexicon added for it is used.",
    ),
    click.option("--model", metavar="DIR", help="A model from `polyseme train`, for bayes."),
    click.option("--profiles", metavar="DIR", help="Profiles from `polyseme profile`."),
    click.option(
        "--coarse",
        type=click.Choice(["family", "supersense"], case_sensitive=False),
        help="Choose among groups of senses, and show each word's group.",
    ),
    click.option(
        "--no-priors",
        "priors",
        flag_value=False,
        default=True,
        help="For lesk: make no use of the senses' order or counts.",
    ),
    click.option(
        "--min-confidence",
        type=click.FloatRange(0, 1),
        default=0.0,
        help="Leave out the words that the tagger is less sure of.",
    ),
]
_NAMES = "method lexicon language model profiles coarse priors min_confidence"


def tagger_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets these options as one argument, `tagger`."""

    @wraps(command)
    def run(**given: Any) -> None:
        if not any(given[name] for name in ("language", "lexicon", "model", "profiles")):
            from polyseme.tagging.all_words import stated_language

            paths = [given["data"]] if "data" in given else given.get("files", ())
            given["language"] = stated_language(paths)
        tagger = ps.Tagger(**{name: given.pop(name) for name in _NAMES.split()})
        command(tagger=tagger, **given)

    for option in reversed(_OPTIONS):
        run = option(run)
    return run
