"""Real-word errors put into clean text, and a trigram proofreader to compare with."""

import math
import random
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from string import ascii_lowercase

import numpy as np

import polyseme as ps

RATE = 200
CONFUSED = """
    their/there/they're then/than its/it's your/you're whose/who's weather/whether to/too
    principle/principal affect/effect accept/except lose/loose past/passed peace/piece site/sight
    role/roll lead/led hear/here know/no write/right weak/week whole/hole wait/weight new/knew
    threw/through break/brake course/coarse council/counsel complement/compliment cite/sight
    advice/advise board/bored plain/plane one/won be/bee sea/see way/weigh which/witch buy/by
"""
"""Model-labelled: words that writers confuse by their sound."""

_WORD = re.compile(r"(?<![\w'’-])[a-z]+(?![\w'’-])")
_TOKEN = re.compile(r"\w+|[^\w\s]")


class Errors:
    """A real word is one that WordNet has, in any inflection, and that the corpus uses."""

    def __init__(self, corpus: Iterable[str], stop_words: Collection[str] = ()) -> None:
        """The stop words, in which no error is put, are by default those of `analyze`."""
        used = {word for text in corpus for word in _WORD.findall(text)}
        self.stop_words = stop_words or {t.text for t in ps.analyze(" ".join(used)) if t.is_stop}
        self._real = {w for w in used if len(w) > 1 and (w in ps.wordnet() or w in self.stop_words)}
        self.neighbours = cache(self._neighbours)

    def put_into(self, text: str, seed: int = 0, rate: int = RATE) -> tuple[str, dict[int, str]]:
        """The text with one content word in `rate` swapped, and the right word at each place."""
        draw, stop_words = random.Random(seed), self.stop_words
        content = [match for match in _WORD.finditer(text) if match[0] not in stop_words]
        possible = [match for match in content if self.neighbours(match[0])]
        pieces, answers, end, size = [], {}, 0, 0
        for match in sorted(draw.sample(possible, len(content) // rate), key=re.Match.start):
            size += match.start() - end
            answers[size] = match[0]
            pieces += [text[end : match.start()], draw.choice(self.neighbours(match[0]))]
            size, end = size + len(pieces[-1]), match.end()
        return "".join(pieces) + text[end:], answers

    def _neighbours(self, word: str) -> list[str]:
        edits = set()
        for cut in range(len(word) + 1):
            head, tail = word[:cut], word[cut:]
            edits |= {head + tail[1:], head + tail[1::-1] + tail[2:]}
            edits |= {head + new + rest for new in ascii_lowercase for rest in (tail, tail[1:])}
        return sorted(edits & self._real - {word}) if word in self._real else []


def confuse(text: str, rate: int, seed: int = 0) -> tuple[str, dict[int, str]]:
    """As `Errors.put_into`, but one in `rate` words of `CONFUSED` becomes another of its set."""
    draw, sets = random.Random(seed), [each.split("/") for each in CONFUSED.split()]
    others = {word: [other for other in words if other != word] for words in sets for word in words}
    answers, growth = {}, 0

    def swap(match: re.Match[str]) -> str:
        nonlocal growth
        if match[0] not in others or draw.randrange(rate):
            return match[0]
        answers[match.start() + growth], wrong = match[0], draw.choice(others[match[0]])
        growth += len(wrong) - len(match[0])
        return wrong

    return re.sub(r"(?<![\w'’-])[a-z]+(?:'[a-z]+)?(?![\w'’-])", swap, text), answers


def precision_at(recall: float, doubts: dict[int, float], answers: dict[int, str]) -> float:
    """Of the most doubted places, down to where that share of the errors has been found."""
    found = np.cumsum([place in answers for place in sorted(doubts, key=doubts.get, reverse=True)])
    count = int(np.searchsorted(found, recall * len(answers)))
    return float(found[count] / (count + 1)) if count < len(found) else 0.0


def average_precision(doubts: dict[int, float], answers: dict[int, str]) -> float:
    """The mean over the errors of the precision down to each. It is steadier than any one point."""
    ranked = sorted(doubts, key=doubts.get, reverse=True)
    ranks = [rank for rank, place in enumerate(ranked, 1) if place in answers]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(answers)


class Trigrams:
    """The noisy channel of Mays, Damerau and Mercer, on interpolated Kneser-Ney trigrams."""

    def __init__(self, corpus: Iterable[str], errors: Errors) -> None:
        self._errors = errors
        grams: Counter[tuple[str, ...]] = Counter()
        for text in corpus:
            tokens = _TOKEN.findall(text.lower())
            grams.update(zip(tokens, tokens[1:], tokens[2:], strict=False))
        self._orders = []
        for _ in range(3):
            totals: Counter[tuple[str, ...]] = Counter()
            for gram, count in grams.items():
                totals[gram[:-1]] += count
            self._orders.insert(0, (grams, totals, Counter(gram[:-1] for gram in grams)))
            grams = Counter(gram[1:] for gram in grams)

    def doubts(self, text: str) -> Iterator[tuple[int, float]]:
        """Each word's place, and the log odds of its best replacement but for a constant."""
        matches, stop_words = list(_TOKEN.finditer(text)), self._errors.stop_words
        tokens = [match[0].lower() for match in matches]
        for place, match in enumerate(matches[2:-2], 2):
            others = self._errors.neighbours(match[0]) if _WORD.match(text, match.start()) else ()
            before, after = tokens[place - 2 : place], tokens[place + 1 : place + 3]
            odds = [
                self._log_probability((*before, other, *after))
                - math.log(len(self._errors.neighbours(other)))
                for other in others
                if other not in stop_words
            ]
            if odds:
                yield match.start(), max(odds) - self._log_probability((*before, match[0], *after))

    def _log_probability(self, five: tuple[str, ...]) -> float:
        product = 1.0
        for end in (3, 4, 5):
            chance = 1e-5
            for order, (grams, totals, kinds) in enumerate(self._orders, 1):
                gram = five[end - order : end]
                if not (total := totals.get(gram[:-1])):
                    break
                chance = (max(grams[gram] - 0.75, 0) + 0.75 * kinds[gram[:-1]] * chance) / total
            product *= chance
        return math.log(product)
