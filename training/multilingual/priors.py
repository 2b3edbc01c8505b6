"""How common each synset is, beyond SemCor's small count. Other languages' taggers use it."""

from pathlib import Path

import click
import numpy as np

import polyseme as ps
from polyseme.lexicon.registry import downloads
from polyseme.storage import Store
from polyseme.tagging.crosslingual.evidence import PRIORS, PRIORS_KIND
from training import corpora
from training.multilingual.lessons import rows_of, wordnet_file


def languages(nltk_data: Path) -> np.ndarray:
    """How many of Wiktionary's languages have a word for each synset."""
    paths = {file.path for files in downloads().values() for file in files if "wikt" in file.path}
    counts = np.zeros(len(ps.wordnet()), np.uint8)
    for path in paths:
        counts[list({synset for synset, _ in rows_of(wordnet_file(nltk_data, path))})] += 1
    return counts


def frequencies(texts: list[str]) -> np.ndarray:
    """16 times the logarithm of each synset's expected count, as `fast` tags English texts."""
    tables, counts = ps.wordnet().tables, np.zeros(len(ps.wordnet()))
    for tagged in ps.Tagger("fast", lexicon="wordnet").pipe(texts):
        for part in tagged.parts:
            found, rows = part.decisions, part.rows
            if rows.start < rows.stop:
                places = slice(
                    found.candidate_starts[rows.start], found.candidate_ends[rows.stop - 1]
                )
                synsets = tables.sense_synsets[found.candidates[places]]
                np.add.at(counts, synsets, found.probabilities[places])
    return np.rint(16 * np.log1p(counts)).astype(np.uint8)


@click.command()
@click.argument("nltk_data", type=click.Path(exists=True, path_type=Path))
@click.option("--wikipedia", type=click.Path(exists=True, path_type=Path))
def main(nltk_data: Path, wikipedia: Path | None) -> None:
    """NLTK_DATA has the corpus extended_omw."""
    articles = corpora.wikipedia(wikipedia or corpora.wikipedia_sample())
    columns = {"languages": languages(nltk_data), "frequencies": frequencies(list(articles))}
    Store.of(PRIORS_KIND, 1, columns).save(PRIORS)


if __name__ == "__main__":
    main()
