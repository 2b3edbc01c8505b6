"""`inflect`: a lemma in the form that a tag or some features name."""

from collections.abc import Mapping

from polyseme.errors import InputError
from polyseme.text.languages import get_language
from polyseme.text.pos import ADJ, ADV, NOUN, PROPN, VERB, pos_of_tag

TAGS = {
    NOUN: ("NN", "NNS"),
    VERB: ("VB", "VBP", "VBZ", "VBD", "VBN", "VBG"),
    ADJ: ("JJ", "JJR", "JJS"),
    ADV: ("RB", "RBR", "RBS"),
}
"""The Penn Treebank's, for each part of speech. The first is that of the lemma itself."""

_KNOWN = {tag: tag for tags in TAGS.values() for tag in tags} | {"NNP": "NN", "NNPS": "NNS"}
_LONGEST = 200


def inflect(
    lemma: str, form: str | Mapping[str, str], pos: str | None = None, *, language: str = "en"
) -> str:
    """A word or phrase in one of its forms: `inflect("give up", "VBD")` is "gave up".

    `form` is a Penn Treebank tag, or Universal Dependencies features such as "Number=Plur". Those
    are a noun's, verb's or adjective's as they suggest, unless `pos` says which.
    """
    if not isinstance(lemma, str) or not lemma.strip() or len(lemma) > _LONGEST:
        raise InputError(f"A lemma must be a word or phrase of at most {_LONGEST} characters.")
    rules = get_language(language)
    if not rules.inflects:
        raise InputError(f'There are no rules to inflect the language "{rules.code}".')
    lemma = " ".join(lemma.replace("_", " ").split())
    if isinstance(form, str) and form.upper() in _KNOWN:
        return rules.inflect(lemma, _KNOWN[form.upper()])
    features = _features(form)
    return rules.inflect(lemma, _tag(features, pos), features)


def _features(form: str | Mapping[str, str]) -> Mapping[str, str]:
    if isinstance(form, Mapping):
        return form
    pairs = [item.split("=") for item in str(form).split("|") if item not in ("", "_")]
    if any(len(pair) != 2 for pair in pairs):
        raise InputError(
            f'"{str(form)[:40]}" names no form. Use one of {", ".join(_KNOWN)}, '
            "or features such as Tense=Past|VerbForm=Part."
        )
    return dict(pairs)


def _tag(features: Mapping[str, str], pos: str | None) -> str:
    is_verb = features.keys() & {"VerbForm", "Tense", "Mood", "Person"}
    kind = pos_of_tag(pos) if pos else VERB if is_verb else ADJ if "Degree" in features else NOUN
    if kind in (NOUN, PROPN):
        return "NNS" if features.get("Number") == "Plur" else "NN"
    if kind in (ADJ, ADV):
        return TAGS[kind][{"Cmp": 1, "Sup": 2}.get(features.get("Degree", ""), 0)]
    if kind != VERB and str(pos).upper() != "AUX":
        raise InputError(f'"{pos}" is not a part of speech that inflects. Use n, v, a or r.')
    form, tense = features.get("VerbForm"), features.get("Tense")
    if form in ("Part", "Ger"):
        return "VBG" if form == "Ger" or tense == "Pres" else "VBN"
    if tense == "Past":
        return "VBD"
    if form == "Inf" or features.get("Mood") in ("Imp", "Sub"):
        return "VB"
    is_third = features.get("Person", "3") == "3" and features.get("Number") == "Sing"
    return "VBZ" if is_third else "VBP"
