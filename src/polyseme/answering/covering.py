"""Whether one phrase says all that another does."""

from functools import lru_cache

from polyseme.answering.slots import HEAD, OF, TO, Phrase, Term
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
        self._language, self._matchers, self._for_times = language, matchers, for_times
        self.lemma = lru_cache(1 << 16)(self._lemma)
        self._is_within = lru_cache(1 << 16)(self._compare)

    def cover(self, slot: str, narrow: Phrase, wide: Phrase) -> list[Term] | None:
        """For each term of `wide`, one of `narrow` that is within it. None if one has none."""
        found, left = [], list(narrow)
        for wanted in wide:
            alike = [term for term in left if term.qualifier == wanted.qualifier]
            # The word itself comes first: "dog" is also a verb that means "chase".
            alike.sort(key=lambda term: self.lemma(term.word) != self.lemma(wanted.word))
            if len(wide) == 1 and any(term.pos == "n" for term in narrow):
                # One word names a thing: the verb of "Texaco filed" is no kind of change.
                lemma = self.lemma(wanted.word)
                alike = [t for t in alike if t.pos != "v" or self.lemma(t.word) == lemma]
            within = (t for t in alike if self._is_within(slot, t.word, wanted.word, t.is_name))
            term = next(within, None)
            if term is None:
                return None
            found.append(term)
            if slot == "thing":
                left.remove(term)
        return found if slot != "thing" or _holds_together(narrow, found) else None

    def _lemma(self, word: str) -> str:
        return fold(self._language.form(word).lemma)

    def _compare(self, slot: str, a: str, b: str, is_name: bool) -> bool:
        if fold(a) == fold(b) or self.lemma(a) == self.lemma(b):
            return True
        for matcher in self._for_times if slot == "time" else self._matchers:
            # WordNet has "chased" as a noun, but a text means the verb. Small dictionaries mean
            # each word as they spell it.
            step = -1 if matcher.lexicon is wordnet() else 1
            one, two = (next(filter(matcher.knows, (w, self.lemma(w))[::step]), "") for w in (a, b))
            if one and two:
                found = matcher(one, two)
                if slot == "place" and _is_part(matcher, one, two):
                    return True
                return found.relation in ("equivalent", "narrower") and _is_meant(found, is_name)
        return False


def _holds_together(said: Phrase, found: list[Term]) -> bool:
    """Whether these of a clause's things, in this order, still say something that it says."""
    places = list(map(said.index, found))
    # Of two words an adjective may be on either side: "heavy rain", "the rain is heavy".
    is_free = len(found) < _ORDERED and any(term.pos not in ("n", "v") for term in found)
    if not is_free and places != sorted(places):
        return False
    verbs = [at for at, term in enumerate(said) if term.pos == "v"]
    for at in places:
        if any(places[0] < verb < at and verb not in places for verb in verbs):
            return False
        if at + 1 < len(said) and said[at + 1].link == HEAD and at + 1 not in places:
            return False  # A rain jacket is no rain.
        if said[at].link == TO and any(verb < at and verb not in places for verb in verbs):
            return False  # Who was told to leave may have stayed.
        if (
            said[at].link == OF
            and at - 1 not in places
            and any(v > at for v in verbs if v in places)
        ):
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
