"""The inflected forms of English lemmas.

Forms are generated when a lexicon is compiled. Stripping endings at lookup would find a lemma *l*
in "lest" and *Bos* in "boss"; generating finds only what the spelling rules can produce.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from polyseme.text.folding import fold

_VOWEL = re.compile("[aeiouy]")
_CONSONANT_Y = re.compile("[^aeiou]y$")
_SHORT_SYLLABLE = re.compile("(?:qu|[^aeiou]|^)[aeiou][^aeiouwxy]$")
_ONE_SYLLABLE = re.compile("(?:qu|[^aeiouy])*[aeiouy]+[^aeiouy]*$")
_ONLY_ADDS_S = re.compile("[^ ]{2}[a-gi-npqrt-w](?<!man)(?<!ful)(?<!al)")
_AFTER_THE_HEAD = frozenset(
    {"at", "by", "de", "for", "from", "in", "of", "on", "out", "to", "up", "with"}
)


class Inflector:
    """Gives the forms of folded lemmas: those that a lexicon lists, and the regular."""

    def __init__(
        self, listed: Iterable[tuple[str, str, str]], lemmas: set[tuple[str, str]]
    ) -> None:
        self._lemmas = lemmas
        self._listed: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._heads: dict[tuple[str, str], list[str]] = {}
        self._uninflected = set()
        for form, lemma, pos in listed:
            if pos == "v" and form == lemma[:-1] + "ing" and self._keeps_its_e(lemma):
                continue  # WordNet lists "singing" under singe.
            self._listed[fold(lemma), pos].append(fold(form))
            if form == lemma:
                self._uninflected.add((fold(form), pos))
        self._special = {lemma for lemma, _ in self._listed} | _AFTER_THE_HEAD
        self._special.update(form[:-1] for form, _ in self._uninflected)

    def spellings(self, lemma: str, pos: str, capitalised: bool) -> Collection[str]:
        """The lemma and then its forms, each once."""
        # Most of a wordnet is nouns that only add an s, and these skip the rules.
        is_plain = pos == "n" and _ONLY_ADDS_S.fullmatch(lemma[-3:])
        if is_plain and lemma not in self._special and self._special.isdisjoint(lemma.split(" ")):
            return lemma, lemma + "s"
        return dict.fromkeys([lemma, *self.forms(lemma, pos, capitalised=capitalised)])

    def forms(self, lemma: str, pos: str, *, capitalised: bool = False) -> list[str]:
        """`capitalised` marks a name or a symbol: the plural of Dy is not "dies"."""
        forms = self._listed.get((lemma, pos), [])
        regular = self._of_phrase(lemma, pos) if " " in lemma else self._of(lemma, pos, capitalised)
        if not self._uninflected:
            return [*forms, *regular]
        return forms + [form for form in regular if (form, pos) not in self._uninflected]

    def _of(self, word: str, pos: str, capitalised: bool) -> Iterator[str]:
        if len(word) < 2 or not word[-1].isalpha():
            return
        if pos in "nu":
            if len(word) > 2 or not capitalised or not _VOWEL.search(word):
                yield from self._plurals(word, capitalised)
        elif pos == "v":
            yield from _with_s(word)
            yield from self._with_ending(word, "v", "ing")
            yield from self._with_ending(word, "v", "ed")
        elif pos == "a" and len(word) > 2 and not capitalised and _VOWEL.search(word):
            yield from self._with_ending(word, "a", "er")
            yield from self._with_ending(word, "a", "est")

    def _of_phrase(self, phrase: str, pos: str) -> Iterator[str]:
        words = phrase.split(" ")
        heads = {0} if pos == "v" else {len(words) - 1} if pos in "nu" else set()
        if pos == "v" and (words[0], "v") not in self._lemmas:  # double-check
            heads = {len(words) - 1}
        elif pos == "v" and len(words) == 2 and words[1] not in _AFTER_THE_HEAD:  # dry-clean
            heads.update([1] if (words[1], "v") in self._lemmas else [])
        elif pos == "n":  # mothers-in-law, attorneys general
            if not _AFTER_THE_HEAD.isdisjoint(words):
                heads.update(n for n, word in enumerate(words[1:]) if word in _AFTER_THE_HEAD)
            if len(words) == 2 and words[1].endswith("al") and (words[1], "a") in self._lemmas:
                heads.add(0)
        for head in sorted(heads):
            if (words[head], pos) not in self._heads:
                self._heads[words[head], pos] = self.forms(words[head], pos)
            for form in self._heads[words[head], pos]:
                yield " ".join([*words[:head], form, *words[head + 1 :]])

    def _plurals(self, noun: str, capitalised: bool) -> Iterator[str]:
        if capitalised and noun.endswith("y"):
            yield noun + "s"
        if not noun.endswith("s") or (noun + "e", "n") not in self._lemmas:  # not Bos: "boses"
            yield from _with_s(noun)
        if noun.endswith("man"):
            yield noun[:-3] + "men"
        if noun.endswith("ful") and (noun[:-3], "n") in self._lemmas:
            yield from (form + "ful" for form in self.forms(noun[:-3], "n"))

    def _keeps_its_e(self, verb: str) -> bool:
        """Singeing and dyeing do, because singing and dying belong to other verbs."""
        if verb.endswith("nge"):
            return (verb[:-1], "v") in self._lemmas
        return verb.endswith("ye") and (verb[:-2] + "ie", "v") in self._lemmas

    def _with_ending(self, word: str, pos: str, ending: str) -> Iterator[str]:
        """The forms with -ed, -er, -est or -ing."""
        if ending == "ing" and word.endswith("ie"):
            yield word[:-2] + "ying"
        elif ending == "ing" and word.endswith("e"):
            if word.endswith(("ee", "oe", "ye", "ge")) or word == "be":
                yield word + ending
            if not (word.endswith("ee") or word == "be" or self._keeps_its_e(word)):
                yield word[:-1] + ending
        elif word.endswith("e"):
            yield word[:-1] + ending
        elif ending != "ing" and word.endswith("y") and _CONSONANT_Y.search(word):
            yield word[:-1] + "i" + ending
        elif _SHORT_SYLLABLE.search(word, len(word) - 4):
            yield word + word[-1] + ending
            if not _ONE_SYLLABLE.match(word):
                yield word + ending
        elif ending == "ing" or not (
            (word + "e", pos) in self._lemmas and (word, pos) in self._listed
        ):
            yield word + ending  # but "singed" is not from sing, which has its own past


def _with_s(word: str) -> Iterator[str]:
    """The plural, or the third person."""
    if word.endswith("y") and _CONSONANT_Y.search(word):
        yield word[:-1] + "ies"
    elif word.endswith(("s", "x", "z", "sh")):
        yield word + "es"
    else:
        yield word + "s"
        if word.endswith(("ch", "o")):  # monarchs and churches, pianos and heroes
            yield word + "es"
