"""The `accurate` method: a fine-tuned six-layer transformer asks the query for each word."""

import os

import numpy as np

from polyseme.arrays import Ragged
from polyseme.errors import PolysemeError
from polyseme.storage import PACKAGE_DATA, Store
from polyseme.tagging.candidates import Candidates
from polyseme.tagging.english.evidence import find_contexts
from polyseme.tagging.english.finder import EnglishCandidates
from polyseme.tagging.english.network import Judge
from polyseme.tagging.english.pieces import split_tokens, windows
from polyseme.tagging.english.weights import KIND, read_arrays
from polyseme.tagging.methods.fast import Fast, judged

PATH = PACKAGE_DATA / "accurate.store"
INPUTS = ("pieces", "rows", "starts", "ends")

_PIECES_A_RUN = 512
_FAST_SHARE = 0.2
"""The `fast` network makes other mistakes, and costs little beside the encoder."""


class Accurate:
    def __init__(self, fast: Fast) -> None:
        # Its official builds otherwise report to their maker over the network.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        try:
            import onnxruntime
        except ImportError as error:
            raise PolysemeError(
                'The method "accurate" needs onnxruntime. Install it with: '
                'pip install "polyseme[accurate]"'
            ) from error
        store = Store.open(PATH, KIND, 1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The tagger's own threads fill the cores.
        available = onnxruntime.get_available_providers()
        providers = [p for p in ("CUDAExecutionProvider", "CPUExecutionProvider") if p in available]
        self._encoder = onnxruntime.InferenceSession(
            store.array("encoder").tobytes(), options, providers
        )
        self._pieces = store.strings("whole").arrays, store.strings("continuing").arrays
        self._judge = Judge(*read_arrays(store, Judge._fields))
        self._fast = fast
        self._query_size = self._encoder.get_outputs()[0].shape[1]

    def __call__(self, found: Candidates) -> np.ndarray:
        assert isinstance(found, EnglishCandidates)
        tokens = found.reading.tokens
        contexts = find_contexts(tokens, found.reading.words, found.targets)
        pieces = Ragged(*split_tokens(tokens, *self._pieces))
        firsts, lasts = found.firsts[contexts.targets], found.lasts[contexts.targets]
        queries = np.empty((len(firsts), self._query_size), np.float32)
        for batch in windows(
            pieces, firsts, lasts, contexts.openings, contexts.closings, _PIECES_A_RUN
        ):
            inputs = {name: getattr(batch, name).astype(np.int64) for name in INPUTS}
            queries[batch.targets] = self._encoder.run(None, inputs)[0]
        own = judged(found, contexts, queries, self._judge)
        return found.normalized(
            own ** (1 - _FAST_SHARE) * self._fast.score(found, contexts) ** _FAST_SHARE + 1e-12
        )
