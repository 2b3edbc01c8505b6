"""The options that choose a measure, which several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

import polyseme as ps
from polyseme.cli import options
from polyseme.measures.catalogue import MEASURES, PROFILE_MEASURES

association_option = click.option(
    "--association",
    type=click.Choice(["pmi", "cp"], case_sensitive=False),
    help="What profiles hold: pointwise mutual information, or conditional probability.",
)
_OPTIONS = (
    click.option(
        "--measure",
        "-m",
        metavar="NAME",
        help=f"One of {', '.join(MEASURES)}. With --profiles: {', '.join(PROFILE_MEASURES)}.  "
        "[default: the first]",
    ),
    options.pos,
    options.lexicon,
    click.option(
        "--other-lexicon",
        metavar="NAME|PATH",
        help="The lexicon of the second side's words, to compare across languages.",
    ),
    click.option(
        "--language",
        metavar="CODE",
        help="The words' language. Without --lexicon, the wordnet added for it is used.",
    ),
    click.option(
        "--ic",
        metavar="FILE",
        help="Information content for res, jcn and lin, from `polyseme ic` or in NLTK's format.",
    ),
    click.option("--profiles", metavar="DIR", help="Compare by a corpus, from `polyseme profile`."),
    association_option,
    click.option(
        "--other-language",
        metavar="CODE",
        help="With --profiles: the language of the second side's words.",
    ),
)
_NAMES = (
    *("measure", "pos", "lexicon", "other_lexicon", "language", "ic"),
    *("profiles", "association", "other_language"),
)


def measure_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and pass the command `how`: keywords for any function of the measures."""

    @wraps(command)
    def run(**given: Any) -> None:
        how = {name: given.pop(name) for name in _NAMES}
        how["measure"] = how["measure"] or ("blend" if how["profiles"] else "vector")
        if how["profiles"]:
            how["profiles"] = ps.Profiles.open(how["profiles"])
        else:
            how["lexicon"] = options.open_lexicon(how["lexicon"], how.pop("language"))
            how["other_lexicon"] = how["other_lexicon"] and options.open_lexicon(
                how["other_lexicon"]
            )
            how["ic"] = how["ic"] and ps.InformationContent.load(how["ic"], how["lexicon"])
        command(how=how, **given)

    for option in reversed(_OPTIONS):
        run = option(run)
    return run


def closest_column(how: dict[str, Any]) -> str:
    """The field of a record that names a word's closest sense."""
    return "category" if how["profiles"] else "synset"
