"""The categories that a word may have, directly or through its translations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged, starts_of
from polyseme.errors import InputError
from polyseme.lexicon import Lexicon, Synset, Thesaurus, added_lexicons, wordnet
from polyseme.lexicon.layout import pos_number
from polyseme.text.languages import Language, get_language

MOST_CATEGORIES = 8
_LEAST_SHARE = 0.1
"""Of the share of the word's likeliest category."""
_HEAD_WEIGHT = 0.3
"""What the head of a translation counts for, where the thesaurus lacks the whole phrase."""
_OTHER_POS_WEIGHT = 1e-3
_VERB, _ANY_POS = pos_number("v"), pos_number("u")


@dataclass(frozen=True)
class Inventory:
    """With `plain`, all categories of a word weigh the same, and no compound is split."""

    thesaurus: Thesaurus
    bilingual: Lexicon | None
    plain: bool

    @property
    def lexicon(self) -> Lexicon:
        """Where words are looked up."""
        return self.thesaurus.lexicon if self.bilingual is None else self.bilingual

    @cached_property
    def language(self) -> Language:
        return get_language(self.lexicon.language)

    def of_words(self, words: Sequence[str]) -> csr_array:
        """Each word's shares in the categories. An unknown word has an empty row."""
        pieces = [self._pieces(word) for word in words]
        senses = sense_weights(self.lexicon, [piece for row in pieces for piece in row])
        used = np.unique(senses.indices)
        found = senses[:, used] @ self.of_synsets(self.lexicon, used)
        if self.plain:
            return normalized(summing(list(map(len, pieces))) @ found, power=0)
        found = normalized(found, power=0.5 if self.bilingual is None else 1)
        return likeliest(summing(list(map(len, pieces))) @ found)

    def of_synsets(self, lexicon: Lexicon, synsets: np.ndarray) -> csr_array:
        """The categories of synsets of any lexicon: their own, or else those of their words."""
        own = self.thesaurus.lexicon
        if lexicon.fingerprint != own.fingerprint:
            if not (lexicon.is_wordnet and own.is_wordnet):
                return self._through_words([Synset(lexicon, n) for n in synsets.tolist()])
            synsets = lexicon.counterparts(own)[synsets]
        categories = np.where(synsets >= 0, self.thesaurus.synset_categories[synsets], -1)
        rows = np.flatnonzero(categories >= 0)
        shape = (len(synsets), len(self.thesaurus))
        return csr_array((np.ones(len(rows), np.float32), (rows, categories[rows])), shape)

    def of_translations(self, words: Sequence[str], pos: np.ndarray) -> csr_array:
        """The shares of words of the thesaurus's language, each in a likely part of speech."""
        own, found, weights = self.thesaurus.lexicon, list(words), np.ones((len(words), 1))
        for number, word in enumerate(words):
            if " " in word and word not in own and not self.plain:
                found[number] = word.split()[0 if pos[number] == _VERB else -1]
                weights[number] = _HEAD_WEIGHT
        senses = normalized(sense_weights(own, found, pos), power=0.5)
        used = np.unique(senses.indices)
        return csr_array((senses[:, used] @ self.of_synsets(own, used)).multiply(weights))

    def _through_words(self, synsets: list[Synset]) -> csr_array:
        numbers: dict[tuple[str, int], int] = {}
        columns, sizes = [], []
        for synset in synsets:
            words = self.words_of(synset)
            pos = synset.lexicon.tables.synset_pos.item(synset.index)
            columns += [numbers.setdefault((word, pos), len(numbers)) for word in words]
            sizes.append(len(words))
        distinct, poses = [word for word, _ in numbers], np.array([pos for _, pos in numbers])
        sums = summing(sizes) @ self.of_translations(distinct, poses)[np.array(columns, int)]
        return csr_array(sums.multiply(np.maximum(sizes, 1)[:, None] ** -0.5))

    def words_of(self, synset: Synset) -> list[str]:
        """Words for a synset in the thesaurus's language."""
        if synset.lexicon.language == self.thesaurus.language:
            near = [word for other in (synset, *synset.hypernyms()) for word in other.lemmas]
            language = get_language(synset.lexicon.language)
            said = language.split(" ".join([synset.definition, synset.lexname]))
            return near + [word for word in said if not language.lexeme(word).is_stop]
        if translations := synset.translations:
            return translations
        english = synset.counterpart() if synset.lexicon.is_wordnet else None
        return english.lemmas if english else []

    def _pieces(self, word: str) -> Sequence[str]:
        if word in self.lexicon:
            return [word]
        form = self.language.lexeme(word)
        if form.lemma in self.lexicon or self.plain:
            return [form.lemma]
        return form.parts


def bilingual_for(language: str, thesaurus: Thesaurus, given: Lexicon | None) -> Lexicon | None:
    """The lexicon that leads from a corpus's language to the thesaurus, if one is needed."""

    def leads_there(lexicon: Lexicon) -> bool:
        target = wordnet().language if lexicon.is_wordnet else None
        return lexicon.about.get("translation_language", target) == thesaurus.language

    if given is not None:
        if given.language != language or not leads_there(given):
            raise InputError(
                f"{given.name} does not translate from {language} to {thesaurus.language}. Give "
                "`bilingual=` a dictionary or an OMW wordnet that does, or change `language=`."
            )
        return given
    if language == thesaurus.language:
        return None
    added = {name: found for name, found in added_lexicons(language).items() if leads_there(found)}
    if len(added) == 1:
        return next(iter(added.values()))
    fix = f"one of {', '.join(added)}" if added else "a dictionary or an OMW wordnet"
    raise InputError(
        f"The corpus is in {language} and the thesaurus in {thesaurus.language}. "
        f"Name {fix} with `bilingual=`."
    )


def sense_weights(
    lexicon: Lexicon, words: Sequence[str], pos: np.ndarray | None = None
) -> csr_array:
    """For each word, how common each of its synsets is, by tagged counts and then by order."""
    tables = lexicon.tables
    forms = np.fromiter(map(lexicon.form_number, words), np.int64, len(words))
    known = np.flatnonzero(forms >= 0)
    lemmas = tables.form_words.take(forms[known])
    senses = tables.word_senses.take(lemmas.values)
    owners, synsets = senses.owners(), tables.sense_synsets[senses.values]
    rows = known[lemmas.owners()[owners]]
    ranks = np.arange(len(owners)) - senses.starts[owners]
    # Only wordnets list a word's senses by how common they are.
    weights = tables.sense_counts[senses.values] + 1 / (1 + ranks * lexicon.is_wordnet)
    if pos is not None:
        fits = (pos[rows] == _ANY_POS) | (pos[rows] == tables.synset_pos[synsets])
        weights[~fits] *= _OTHER_POS_WEIGHT
    return csr_array((weights.astype(np.float32), (rows, synsets)), (len(words), len(lexicon)))


def summing(sizes: Sequence[int]) -> csr_array:
    """The matrix that adds up consecutive runs of rows of these sizes."""
    starts = starts_of(sizes)
    return Ragged(starts, np.arange(starts[-1])).matrix(int(starts[-1]), np.float32)


def normalized(matrix: csr_array, power: float = 1) -> csr_array:
    """Each cell to a power, and then each row scaled to add up to 1. Columns come in order."""
    matrix = csr_array(matrix, dtype=np.float32).sorted_indices()
    matrix.data **= power
    matrix.data /= np.repeat(matrix.sum(axis=1), np.diff(matrix.indptr))
    return matrix


def likeliest(shares: csr_array) -> csr_array:
    """Less each row's unlikely categories, which would bring in more noise than evidence."""
    shares = normalized(shares)
    rows = np.repeat(np.arange(shares.shape[0]), np.diff(shares.indptr))
    order, firsts = np.argsort(2.0 * rows - shares.data, kind="stable"), shares.indptr[rows]
    ranked = shares.data[order]
    is_late = np.arange(len(rows)) - firsts >= MOST_CATEGORIES
    shares.data[order[is_late | (ranked < _LEAST_SHARE * ranked[firsts])]] = 0
    shares.eliminate_zeros()
    return normalized(shares)
