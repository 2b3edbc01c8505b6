"""Which finder and which method serve a request. A method is imported only when it is chosen."""

from os import PathLike
from typing import TYPE_CHECKING, NamedTuple

from polyseme.errors import InputError, did_you_mean
from polyseme.lexicon import Lexicon, wordnet
from polyseme.lexicon.registry import lexicon_for
from polyseme.tagging.candidates import Finder, Method
from polyseme.tagging.english.finder import EnglishFinder
from polyseme.tagging.english.weights import bundled_weights
from polyseme.tagging.inventories import is_english_wordnet
from polyseme.tagging.methods.fast import Fast
from polyseme.tagging.methods.first import FirstSense

if TYPE_CHECKING:
    from polyseme.spaces.profiles import Profiles
    from polyseme.tagging.model import Model

METHODS = ("fast", "accurate", "first", "lesk", "joint-lesk", "bayes", "profiles")


class Choice(NamedTuple):
    name: str
    finder: Finder
    method: Method


def choose(
    method: str,
    lexicon: Lexicon | str | PathLike[str] | None,
    language: str | None,
    model: "Model | str | PathLike[str] | None",
    profiles: "Profiles | str | PathLike[str] | None",
    priors: bool,
) -> Choice:
    name = _name(method, model is not None, profiles is not None, priors)
    if model is not None:
        return _with_model(model, lexicon, language)
    if profiles is not None:
        from polyseme.spaces.profiles import Profiles

        profiles = Profiles.open(profiles)
        language = language or profiles.language
        lexicon = profiles.inventory.bilingual if lexicon is None else lexicon
    finder = _finder(_in_language(lexicon_for(lexicon, language), language))
    if name == "first":
        return Choice(name, finder, FirstSense(finder.lexicon))
    if name == "lesk":
        from polyseme.tagging.methods.lesk import Lesk

        return Choice(name, finder, Lesk(finder.lexicon, priors=priors))
    if name == "joint-lesk":
        from polyseme.tagging.methods.joint_lesk import JointLesk

        return Choice(name, finder, JointLesk(finder.lexicon))
    if profiles is not None:
        from polyseme.tagging.methods.profiles import ProfileMethod

        return Choice(name, finder, ProfileMethod(profiles, finder.lexicon))
    return Choice(name, finder, _accurate(finder) if name == "accurate" else _default(finder))


def _name(method: str, has_model: bool, has_profiles: bool, priors: bool) -> str:
    """A model or profiles stand for their method, where only the default was named."""
    if method not in METHODS:
        hint = did_you_mean(str(method), METHODS) or f" Use one of {', '.join(METHODS)}."
        raise InputError(f'There is no tagging method "{method}".{hint}')
    if method == "fast":
        method = "bayes" if has_model else "profiles" if has_profiles else method
    for owner, option, is_given, command in [
        ("bayes", "model", has_model, "train"),
        ("profiles", "profiles", has_profiles, "profile"),
    ]:
        if is_given and method != owner:
            raise InputError(f'--{option} is for the method "{owner}", not "{method}".')
        if method == owner and not is_given:
            raise InputError(
                f'The method "{owner}" needs --{option} DIR ({option}= in Python). '
                f"Make the folder with `polyseme {command}`."
            )
    if not priors and method != "lesk":
        raise InputError(f'--no-priors is for the method "lesk", not "{method}".')
    return method


def _in_language(lexicon: Lexicon, language: str | None) -> Lexicon:
    if language is not None:
        from polyseme.text.languages import get_language

        if get_language(language) is not get_language(lexicon.language):
            raise InputError(
                f'{lexicon.name} is in the language "{lexicon.language}", not "{language}". '
                "Choose another, or leave out --language."
            )
    return lexicon


def _finder(lexicon: Lexicon) -> Finder:
    if lexicon.fingerprint == wordnet().fingerprint:
        return EnglishFinder(bundled_weights())
    from polyseme.tagging.linking import LinkedFinder
    from polyseme.tagging.lookup import LookupFinder

    if is_english_wordnet(lexicon):
        return LinkedFinder(lexicon, _finder(wordnet()))
    return LookupFinder(lexicon)


def _default(finder: Finder) -> Method:
    if is_english_wordnet(finder.lexicon):
        weights = bundled_weights()
        return _carried_over(Fast(weights.queries, weights.judge), finder)
    from polyseme.tagging.methods.lesk import Lesk

    return Lesk(finder.lexicon)


def _accurate(finder: Finder) -> Method:
    if not is_english_wordnet(finder.lexicon):
        raise InputError(
            f'The method "accurate" knows the senses of English wordnets, not those of '
            f"{finder.lexicon.name}. Leave out --method."
        )
    from polyseme.tagging.methods.accurate import Accurate

    return _carried_over(Accurate(), finder)


def _carried_over(trained: Method, finder: Finder) -> Method:
    if isinstance(finder, EnglishFinder):
        return trained
    from polyseme.tagging.linking import Linked

    return Linked(finder.lexicon, trained)


def _with_model(
    source: "Model | str | PathLike[str]",
    lexicon: Lexicon | str | PathLike[str] | None,
    language: str | None,
) -> Choice:
    from polyseme.tagging.methods.bayes import Bayes
    from polyseme.tagging.model import Model
    from polyseme.text.languages import get_language

    model = Model.open(source)
    if (
        lexicon is not None
        and lexicon_for(lexicon, language).fingerprint != model.lexicon.fingerprint
    ):
        raise InputError(
            f"The model has the senses of {model.lexicon.name} as it was at training. "
            "Leave out --lexicon, or train again with it."
        )
    finder = _finder(_in_language(model.lexicon, language))
    bayes = Bayes(model.counts, get_language(model.lexicon.language), _default(finder))
    return Choice("bayes", finder, bayes)
