"""Which lexicon, finder and method serve a request."""

from os import PathLike
from typing import TYPE_CHECKING

from polyseme.encoders import get_encoder
from polyseme.errors import InputError, did_you_mean
from polyseme.lexicon import Lexicon
from polyseme.lexicon.headwords import Headwords, headwords
from polyseme.lexicon.registry import lexicon_for
from polyseme.tagging import methods
from polyseme.tagging.candidates import Finder, Method
from polyseme.tagging.english.finder import EnglishFinder
from polyseme.tagging.english.head import Trained
from polyseme.text.codes import language_code
from polyseme.text.languages import Language, get_language

if TYPE_CHECKING:
    from polyseme.spaces.profiles import Profiles
    from polyseme.tagging import Model

METHODS = ("fast", "accurate", "first", "lesk", "joint-lesk", "bayes", "profiles")


def method_name(method: str, has_model: bool, has_profiles: bool, priors: bool) -> str:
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


def choose_lexicon(
    given: Lexicon | str | PathLike[str] | None,
    language: str | None,
    model: "Model | None",
    profiles: "Profiles | None",
) -> Lexicon:
    """A model brings its own. Profiles bring their language, and their dictionary if any."""
    if profiles is not None:
        language = language or profiles.language
        given = profiles.inventory.bilingual if given is None else given
    lexicon = model.lexicon if model and given is None else lexicon_for(given, language)
    if model and lexicon.fingerprint != model.lexicon.fingerprint:
        raise InputError(
            f"The model has the senses of {model.lexicon.name} as it was at training. "
            "Leave out --lexicon, or train again with it."
        )
    if language and language_code(language) != language_code(lexicon.language):
        raise InputError(
            f'{lexicon.name} is in the language "{lexicon.language}", not "{language}". '
            "Choose another, or leave out --language."
        )
    return lexicon


def choose_finder(lexicon: Lexicon, language: Language) -> Finder:
    if lexicon.is_bundled:
        return EnglishFinder()
    from polyseme.tagging.linking import LinkedFinder
    from polyseme.tagging.lookup import LookupFinder

    if lexicon.is_english_wordnet:
        return LinkedFinder(lexicon, EnglishFinder())
    is_plain = language is get_language(lexicon.language)
    return LookupFinder(headwords(lexicon) if is_plain else Headwords(lexicon, language))


def running_method(name: str, lexicon: Lexicon) -> str:
    """The trained methods know the senses of English wordnets. Elsewhere `fast` is `lesk`."""
    if name == "accurate" and not lexicon.is_english_wordnet:
        raise InputError(
            f'The method "accurate" knows the senses of English wordnets, not those of '
            f"{lexicon.name}. Leave out `method=`."
        )
    return "lesk" if name == "fast" and not lexicon.is_english_wordnet else name


def choose_method(
    name: str,
    lexicon: Lexicon,
    language: Language,
    model: "Model | None",
    profiles: "Profiles | None",
    priors: bool,
) -> Method:
    name, encoder = running_method(name, lexicon), get_encoder()
    if model is not None:
        untrained = choose_method("fast", lexicon, language, None, None, priors)
        return methods.Bayes(model.counts, language, model.encoder, untrained)
    if profiles is not None:
        return methods.ProfileMethod(profiles, lexicon)
    if name == "first":
        return methods.FirstSense(lexicon)
    if name == "joint-lesk":
        return methods.JointLesk(lexicon)
    if name == "lesk":
        return methods.Lesk(lexicon, encoder, priors=priors)
    if lexicon.is_bundled:
        return Trained(name)
    from polyseme.tagging.linking import Linked

    return Linked(lexicon, encoder, Trained(name))
