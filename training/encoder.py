"""The large sentence encoder that the shipped vectors are distilled from."""

import hashlib
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerBase

from polyseme.arrays import Strings

MODEL = "sentence-transformers/all-mpnet-base-v2"
STUDENT = "sentence-transformers/all-MiniLM-L6-v2"
REVISIONS = {
    MODEL: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    STUDENT: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
"""Without those instructions, bfloat16 is several times slower than float32."""
MAX_PIECES = 48
PIECES_A_BATCH = 1536


def encode(texts: Sequence[str], folder: Path) -> np.ndarray:
    """Mean-pooled unit vectors of `texts`. Only texts that `folder` lacks are encoded."""
    keys = [hashlib.sha1((REVISIONS[MODEL] + text).encode()).hexdigest() for text in texts]
    known: dict[str, np.ndarray] = {}
    for part in sorted(folder.glob("*.npz")):
        with np.load(part) as stored:
            known.update(zip(stored["keys"].tolist(), stored["vectors"], strict=True))
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
    if missing:
        vectors = _run_model(list(missing.values()))
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(folder / f"{next(iter(missing))}.npz", keys=list(missing), vectors=vectors)
        known.update(zip(missing, vectors, strict=True))
    return np.stack([known[key] for key in keys]).astype(np.float32)


def tokenizer_of(model: str) -> PreTrainedTokenizerBase:
    return AutoTokenizer.from_pretrained(model, revision=REVISIONS[model])


def word_pieces(model: str = MODEL) -> list[str]:
    """The encoder's own vocabulary, in its order."""
    numbers = tokenizer_of(model).get_vocab()
    return sorted(numbers, key=numbers.__getitem__)


@cache
def piece_tables() -> tuple[Strings, Strings]:
    """The whole and the continuing pieces for English text, which both contextual encoders have."""
    pieces = [piece for piece in word_pieces() if re.fullmatch(r"(##)?[a-z0-9]+|[!-,.-~£€]", piece)]
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "-"]
    whole = special + [piece for piece in pieces if not piece.startswith("##")]
    continuing = [piece[2:] for piece in pieces if piece.startswith("##")]
    return Strings.of(whole, searchable=True), Strings.of(continuing, searchable=True)


@torch.inference_mode()
def _run_model(texts: list[str]) -> np.ndarray:
    pieces = tokenizer_of(MODEL)(texts, truncation=True, max_length=MAX_PIECES)
    dtype = torch.bfloat16 if HAS_BFLOAT16 else torch.float32
    model = AutoModel.from_pretrained(MODEL, revision=REVISIONS[MODEL], dtype=dtype).eval()
    lengths = np.array([len(row) for row in pieces["input_ids"]])
    vectors = np.empty((len(texts), model.config.hidden_size), np.float16)
    with tqdm(total=int(lengths.sum()), unit="piece", mininterval=10) as bar:
        # Texts of one length go together, so that no batch needs padding.
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, -(-len(rows) * length // PIECES_A_BATCH)):
                hidden = model(torch.tensor([pieces["input_ids"][row] for row in batch]))[0]
                vectors[batch] = torch.nn.functional.normalize(hidden.float().mean(1)).numpy()
                bar.update(len(batch) * length)
    return vectors
