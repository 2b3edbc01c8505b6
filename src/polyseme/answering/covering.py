"""Whether one phrase says all that another does."""

from functools import lru_cache

from polyseme.answering.slots import Phrase
from polyseme.answering.units import Unit
from polyseme.lexicon import wordnet
from polyseme.matching import Match, Matcher
from polyseme.text.folding import fold
from polyseme.text.languages import Language

# With this many words a phrase has a subject and an object, which only their order tells apart.
_ORDERED = 3
_USUAL_SENSES = 3


class Coverage:
    """The first of the matchers that knows two words decides between them."""

    def __init__(self, language: Language, matchers: list[Matcher], for_times: list[Matcher]):
        self._matchers, self._for_times = matchers, for_times
        self._lemma = lru_cache(1 << 16)(lambda word: fold(language.lexeme(word).lemma))
        self._is_within = lru_cache(1 << 16)(self._compare)

    def cover(self, slot: str, narrow: Phrase, wide: Phrase) -> list[Unit] | None:
        """For each term of `wide`, one of `narrow` that is within it. None if one has none."""
        found, left = [], list(narrow)
        for wanted in wide:
            alike = [term for term in left if term.qualifier == wanted.qualifier]
            # The word itself comes first: "dog" is also a verb that means "chase".
            alike.sort(key=lambda term: self._lemma(term.word) != self._lemma(wanted.word))
            if len(wide) == 1 and any(term.pos == "n" for term in narrow):
                # One word names a thing: the verb of "Texaco filed" is no kind of change.
                lemma = self._lemma(wanted.word)
                alike = [t for t in alike if t.pos != "v" or self._lemma(t.word) == lemma]
            within = (t for t in alike if self._is_within(slot, t.word, wanted.word, t.is_name))
            term = next(within, None)
            if term is None:
                return None
            found.append(term)
            if slot == "thing":
                left.remove(term)
        return found if slot != "thing" or _holds_together(narrow, found) else None

    def _compare(self, slot: str, a: str, b: str, is_name: bool) -> bool:
        if fold(a) == fold(b) or self._lemma(a) == self._lemma(b):
            return True
        for matcher in self._for_times if slot == "time" else self._matchers:
            # WordNet has "chased" as a noun, but a text means the verb. Small dictionaries mean
            # each word as they spell it.
            step = -1 if matcher.lexicon is wordnet() else 1
            one, two = (
                next(filter(matcher.knows, (w, self._lemma(w))[::step]), "") for w in (a, b)
            )
            if one and two:
                found = matcher(one, two)
                if slot == "place" and _is_part(matcher, one, two):
                    return True
                return found.relation in ("equivalent", "narrower") and _is_meant(found, is_name)
        return False


def _holds_together(said: Phrase, found: list[Unit]) -> bool:
    """Whether these of a clause's things, in this order, still say something that it says."""
    places = list(map(said.index, found))
    # Of two words an adjective may be on either side: "heavy rain", "the rain is heavy".
    is_free = len(found) < _ORDERED and any(term.pos not in ("n", "v") for term in found)
    if not is_free and places != sorted(places):
        return False
    verbs = [at for at, term in enumerate(said) if term.pos == "v"]
    unmatched = [verb for verb in verbs if verb not in places]
    for at in places:
        link = said[at].link
        if any(verb < at and (verb > places[0] or link == "to") for verb in unmatched):
            return False  # Who was told to leave may have stayed.
        if at + 1 < len(said) and said[at + 1].link == "head" and at + 1 not in places:
            return False  # A rain jacket is no rain.
        if link == "of" and at - 1 not in places and any(v > at and v in places for v in verbs):
            return False  # If the owner of the dog left, the dog need not have.
    return True


def _is_meant(found: Match, is_name: bool) -> bool:
    """A text seldom has a word in a rare sense, and Mr Drake is no duck."""
    if (synset := found.synset_a) is None or synset.lexicon is not wordnet():
        return True
    is_usual = synset in synset.lexicon.synsets(found.a, synset.pos)[:_USUAL_SENSES]
    return is_usual and not (is_name and all(map(str.islower, synset.lemmas)))


def _is_part(matcher: Matcher, part: str, whole: str) -> bool:
    """Paris is not a kind of France, but what is in Paris is in France."""
    wholes = matcher.lexicon.synsets(whole)
    first = matcher.lexicon.synsets(part)[:1]
    return any(above in wholes for synset in first for above in synset.closure("part_holonyms"))
