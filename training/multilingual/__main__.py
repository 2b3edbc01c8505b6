"""Train the multilingual encoder's adapter. docs/training.md says how and how long."""

from functools import partial
from pathlib import Path

import click
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer

import polyseme as ps
from polyseme.encoders.models import BASE, BASE_REVISION
from polyseme.weights import ADAPTER_WEIGHTS
from training import corpora
from training.multilingual import lessons
from training.multilingual.exporting import export, isometry
from training.multilingual.network import Network
from training.multilingual.tuning import Objective, all_keys, batches, tune


@click.command()
@click.argument("nltk_data", type=click.Path(exists=True, path_type=Path))
@click.option("--work", type=click.Path(path_type=Path), default=Path("build/training"))
@click.option("--steps", default=1000, help="About 1,270 make one pass over SemCor.")
def main(nltk_data: Path, work: Path, steps: int) -> None:
    """NLTK_DATA has the corpora semcor, omw-1.4 and extended_omw."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    random = np.random.default_rng(0)
    fetch = partial(hf_hub_download, BASE, revision=BASE_REVISION)
    tokenizer = Tokenizer.from_file(fetch("tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # The documents that have only their verbs tagged teach a fifth as much for their length.
    documents = [document for document in corpora.semcor(nltk_data) if len(document.covers) > 1]
    english = [sentence for document in documents for sentence in lessons.sentences(document)]
    english = [sentence for sentence in english if any(word.truths for word in sentence.words)]
    languages = lessons.read_translations(nltk_data)
    course = []
    while len(course) < steps:
        course += batches(list(lessons.switched(english, languages, random)), tokenizer, random)
    network = Network(load_file(fetch("model.safetensors")), all_keys().shape[1])
    tuned = tune(Objective(network, english), course[:steps], work / "adapter.pt")
    ps.get_model(BASE, revision=BASE_REVISION)
    export(tuned, isometry(ps.get_encoder(BASE))).save(ADAPTER_WEIGHTS)


if __name__ == "__main__":
    main()
