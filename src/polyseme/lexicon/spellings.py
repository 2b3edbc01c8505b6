"""The forms of lemmas in languages other than English, which are compiled in with the lemmas."""

from collections import defaultdict
from collections.abc import Iterable

from polyseme.text.codes import simplemma_code
from polyseme.text.folding import fold, without_accents

_ARTICLE = "ال"
_PROCLITICS = ("ال", "وال", "بال", "فال", "كال", "لل", "ولل", "وبال", "و", "ف", "ب", "ل", "ك")
_LAX_ENDINGS = str.maketrans("ةى", "هي")


def inflected_forms(language: str, lemmas: Iterable[str]) -> dict[str, list[str]]:
    """The forms of lemmas as they are written, from simplemma's word lists."""
    from simplemma.strategies.dictionaries import dictionary_factory as factory

    if simplemma_code(language) not in factory.SUPPORTED_LANGUAGES:
        return {}
    listed = factory.DEFAULT_DICTIONARY_FACTORY.get_dictionary(simplemma_code(language))
    written = defaultdict(list)
    for lemma in dict.fromkeys(lemmas):
        # Case tells the German noun Essen from the verb essen, and each has its own forms.
        written[lemma if language == "de" else fold(lemma)].append(lemma)
    forms = defaultdict(list)
    for form in listed:
        key = listed.get(form, "")
        for lemma in written.get(key if language == "de" else key.lower(), ()):
            forms[lemma].append(form)
    return forms


def lax_arabic(form: str) -> list[str]:
    """Other ways to type a folded form: without hamza, dots on the last letter, or the article."""
    lax = without_accents(form).translate(_LAX_ENDINGS)
    if form.startswith(_ARTICLE) and len(form) > 4:
        return [lax, form[2:], lax[2:]]
    return [lax]


def arabic_stems(form: str) -> list[str]:
    """What to look up for a folded form that is not found: it may begin with particles."""
    stems = [form[len(start) :] for start in _PROCLITICS if form.startswith(start)]
    stems = [form, *sorted((stem for stem in stems if len(stem) > 1), key=len, reverse=True)]
    return [*stems, *(lax_arabic(stem)[0] for stem in stems)]
