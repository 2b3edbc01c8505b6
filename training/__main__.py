"""Rebuild every shipped weight from public data. docs/training.md says how and how long."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import torch

from polyseme.encoders.static import build_vectors
from polyseme.storage import replacing
from polyseme.tagging.english.inventory import build_inventory
from polyseme.weights import TRANSFORMER_WEIGHTS
from training import corpora, distilling, finding, syntax, syntax_labels, vectors
from training.bundling import bundle
from training.contextual import predict
from training.exporting import export

ROOT = Path(__file__).parent.parent


@click.command()
@click.option(
    "--work",
    type=click.Path(path_type=Path),
    default=ROOT / "build" / "training",
    help="Keeps finished stages.",
)
@click.option(
    "--nltk-data",
    type=click.Path(exists=True, path_type=Path),
    help="NLTK's data, if it is not to be downloaded.",
)
@click.option(
    "--wikipedia",
    type=click.Path(exists=True, path_type=Path),
    help="A .xml.bz2 export.  [default: gensim's sample]",
)
def main(work: Path, nltk_data: Path | None, wikipedia: Path | None) -> None:
    """Train the vectors and both taggers. Reinstall the package afterwards."""

    def stage(name: str, make: Callable[[], Any]) -> Any:
        path = work / f"{name}.pickle"
        if not path.exists():
            torch.manual_seed(0)
            made = make()
            with replacing(path) as file:  # A stopped run must not leave half a stage.
                pickle.dump(made, file)
        return pickle.loads(path.read_bytes())

    work.mkdir(parents=True, exist_ok=True)
    nltk_data = nltk_data or corpora.download(work / "nltk_data")
    semcor, glossed = corpora.semcor(nltk_data), list(corpora.labelled_examples())
    articles = stage(
        "articles", lambda: list(corpora.wikipedia(wikipedia or corpora.wikipedia_sample()))
    )
    speeches, books = corpora.speeches(nltk_data), corpora.books(nltk_data)
    examples = corpora.wordnet_examples()
    modern = [document.text for document in semcor] + articles

    trained = stage(
        "vectors", lambda: vectors.train(modern + speeches + books + examples, work / "encoded")
    )
    trained.save(ROOT / "weights" / "vectors.store")
    build_vectors(ROOT / "weights" / "vectors.store")
    build_inventory()

    paragraphs = [paragraph for text in modern for paragraph in text.split("\n\n")] + examples
    classes = stage("classes", lambda: syntax_labels.label(paragraphs))
    bundle(stage("syntax", lambda: syntax.train(paragraphs, classes)))
    finding.save(stage("finder", lambda: finding.train(semcor, glossed)))

    lessons = distilling.Lessons(semcor, glossed, articles, speeches, books)
    teacher = stage("teacher", lessons.train_teacher)
    lessons.taught.truths[:] = stage("taught", lambda: predict(teacher, lessons.taught))
    student = stage("accurate", lessons.train_accurate)
    export(student).save(TRANSFORMER_WEIGHTS)
    lessons.relayed.truths[:] = stage("relayed", lambda: predict(student, lessons.relayed))
    bundle(stage("fast", lessons.train_fast).export())


main()
