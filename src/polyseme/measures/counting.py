"""Finding a lexicon's words and phrases in raw text, to count them."""

from collections import Counter
from collections.abc import Iterable

from polyseme.lexicon import Lexicon
from polyseme.progress import progress
from polyseme.text.languages import get_language


def count_forms(texts: Iterable[str], lexicon: Lexicon) -> Counter[int]:
    """How often the texts use each row of `tables.forms`.

    The longest phrase wins. Stop words are left out, or every "in" would be an inch.
    """
    language = get_language(lexicon.language)
    phrases = {form for form in lexicon.tables.forms if " " in form}
    openings = {phrase[:end] for phrase in phrases for end, c in enumerate(phrase) if c == " "}
    written: Counter[str] = Counter()
    for text in progress("Counting", texts, unit=" texts"):
        written.update(_joined(language.split(text.lower()), phrases, openings))
    uses: Counter[int] = Counter()
    for word, count in written.items():
        form = language.form(word)
        if not form.is_stop:
            number = lexicon.form_number(word)
            uses[number if number >= 0 else lexicon.form_number(form.lemma)] += count
    del uses[-1]
    return uses


def _joined(words: list[str], phrases: set[str], openings: set[str]) -> Iterable[str]:
    start = 0
    while start < len(words):
        found = run = words[start]
        start = end = start + 1
        while run in openings and end < len(words):
            run, end = f"{run} {words[end]}", end + 1
            if run in phrases:
                found, start = run, end
        yield found
