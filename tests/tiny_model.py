"""A random two-layer BERT in the files of sentence-transformers, and a NumPy reference for it."""

import json
import string
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

WIDTH, HEADS, LAYERS = 32, 4, 2
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *string.ascii_lowercase, *":.,"]
PIECES += [f"##{letter}" for letter in string.ascii_lowercase]


def write_model(folder: Path, seed: int = 0, **files) -> Path:
    """`files` are further JSON files, named without their suffix. `pooling` is its module's."""
    random, shapes = np.random.default_rng(seed), {}
    for name, rows in (("word", len(PIECES)), ("position", 512), ("token_type", 2)):
        shapes[f"embeddings.{name}_embeddings.weight"] = rows, WIDTH
    norms = ["embeddings.LayerNorm"]
    for at in (f"encoder.layer.{layer}" for layer in range(LAYERS)):
        norms += [f"{at}.attention.output.LayerNorm", f"{at}.output.LayerNorm"]
        dense = {f"attention.self.{name}": (WIDTH, WIDTH) for name in ("query", "key", "value")}
        dense |= {"attention.output.dense": (WIDTH, WIDTH), "output.dense": (WIDTH, 2 * WIDTH)}
        for name, shape in (dense | {"intermediate.dense": (2 * WIDTH, WIDTH)}).items():
            shapes |= {f"{at}.{name}.weight": shape, f"{at}.{name}.bias": shape[:1]}
    weights = {name: random.normal(0, 0.15, shape) for name, shape in shapes.items()}
    for name in norms:
        weights[f"{name}.weight"], weights[f"{name}.bias"] = random.normal(
            [1, 0], 0.1, (WIDTH, 2)
        ).T
    (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
    save_file({n: w.astype(np.float32) for n, w in weights.items()}, folder / "model.safetensors")

    numbers = {piece: number for number, piece in enumerate(PIECES)}
    tokenizer = Tokenizer(models.WordPiece(numbers, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.save(str(folder / "tokenizer.json"))
    config = {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": LAYERS}
    kinds = {"": "Transformer", "1_Pooling": "Pooling"}
    files = {
        "config": config | {"model_type": "bert", "max_position_embeddings": 512},
        "modules": [{"path": p, "type": f"sentence_transformers.{k}"} for p, k in kinds.items()],
        "1_Pooling/config": files.pop("pooling", {"pooling_mode_mean_tokens": True}),
    } | files
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder


def states(folder: Path, text: str) -> np.ndarray:
    """The last layer's, in floating point."""
    weights = load_file(folder / "model.safetensors")
    pieces = Tokenizer.from_file(str(folder / "tokenizer.json")).encode(text).ids

    def dense(rows, name):
        return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(rows, name):
        rows = (rows - rows.mean(1, keepdims=True)) / rows.std(1, keepdims=True)
        return rows * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    places = {"word": pieces, "position": range(len(pieces)), "token_type": 0}
    rows = sum(weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in places.items())
    rows = norm(rows, "embeddings")
    for at in (f"encoder.layer.{layer}" for layer in range(LAYERS)):
        query, key, value = (
            dense(rows, f"{at}.attention.self.{name}").reshape(len(rows), HEADS, -1).swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        shares = softmax(query @ key.swapaxes(1, 2) / (WIDTH / HEADS) ** 0.5, -1)
        mixed = dense(np.hstack(shares @ value), f"{at}.attention.output.dense")
        rows = norm(rows + mixed, f"{at}.attention.output")
        wide = dense(rows, f"{at}.intermediate.dense")
        active = wide * (1 + erf(wide / 2**0.5)) / 2
        rows = norm(rows + dense(active, f"{at}.output.dense"), f"{at}.output")
    return rows
