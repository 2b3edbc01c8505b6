"""A word centred in its lines, and the words that keep it company."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import log2
from typing import Any, NamedTuple

from polyseme.errors import InputError
from polyseme.induction.gathering import Use
from polyseme.induction.target import Target
from polyseme.induction.terms import term_of


class Line(NamedTuple):
    document: str | int
    left: str
    word: str
    right: str

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


class Collocation(NamedTuple):
    word: str
    before: int
    after: int
    """How often it stands before the target, and after."""
    score: float
    """logDice (Rychlý, 2008): 14 if the two always go together, and 1 less for half as often."""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


def lines(target: Target, uses: Iterable[Use], width: int) -> Iterator[Line]:
    if width < 0:
        raise InputError(f"The width is a number of characters, not {width}.")
    for use in uses:
        text = " ".join(use.text.split())
        for start, end in target.spans(text):
            left = text[max(0, start - width) : start]
            yield Line(use.document, left, text[start:end], text[end : end + width])


def term_counts(target: Target, uses: Iterable[Use]) -> Counter[str]:
    language, counts = target.language, Counter[str]()
    for word, count in Counter(word for use in uses for word in language.split(use.text)).items():
        counts[term_of(word, language).name] += count
    return counts


def collocations(
    target: Target, uses: Iterable[Use], totals: Counter[str], window: int, min_count: int
) -> list[Collocation]:
    """Best first. `totals` counts each term in the paragraphs of all senses."""
    if window < 1:
        raise InputError(f"The window must be at least 1 word, not {window}.")
    language, occurrences = target.language, 0
    before, after = Counter[str](), Counter[str]()
    for use in uses:
        spans, found = list(language.spans(use.text)), target.spans(use.text)
        occurrences += len(found)
        sides: dict[int, Counter[str]] = {}  # A word near two occurrences counts once.
        for start, end in found:
            first = bisect_left(spans, start + 1, key=lambda span: span[1])
            last = bisect_left(spans, end, key=lambda span: span[0])
            sides = dict.fromkeys(range(max(0, first - window), first), before) | sides
            sides |= dict.fromkeys(range(last, min(last + window, len(spans))), after)
        for place, side in sides.items():
            side[use.text[slice(*spans[place])]] += 1

    own = {term_of(word, language).name for word in target.words}
    spellings = defaultdict(list)
    for word, _ in (before + after).most_common():
        term, is_content = term_of(word, language)
        if is_content and term not in own:
            spellings[term].append(word)
    found_all = []
    for term, forms in spellings.items():
        left, right = (sum(side[form] for form in forms) for side in (before, after))
        if left + right >= min_count:
            dice = min(1, 2 * (left + right) / (occurrences + totals[term]))
            found_all.append(Collocation(forms[0], left, right, round(14 + log2(dice), 3)))
    return sorted(found_all, key=lambda collocation: (-collocation.score, collocation.word))
