"""The `accurate` network as an ONNX graph with 8-bit weights, in a store with its judge."""

import io

import numpy as np
import onnx
import torch
from onnxruntime.quantization import matmul_nbits_quantizer as nbits
from torch import nn

from polyseme.encoders.transformer import INPUTS, PADDING
from polyseme.storage import Store
from polyseme.weights import pack
from training.contextual import Network, joined_layers
from training.encoder import piece_tables


class _Graph(nn.Module):
    """`Network.encode` and `ask`, in the few operations that trace cleanly for any shape."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        table = network.encoder.embeddings.word_embeddings.weight[network.piece_numbers]
        self.register_buffer(
            "positions", network.encoder.embeddings.position_embeddings.weight.half()
        )
        self.register_buffer("scales", table.abs().amax(1, keepdim=True) / 127)
        self.register_buffer("table", (table / self.scales).round().to(torch.int8))

    def forward(self, pieces: torch.Tensor, *places: torch.Tensor) -> torch.Tensor:
        encoder = self.network.encoder
        embeddings = encoder.embeddings
        positions = self.positions[: pieces.shape[1]].float()
        states = self.table[pieces].float() * self.scales[pieces] + positions
        layers = [embeddings.LayerNorm(states + embeddings.token_type_embeddings.weight[0])]
        mask = (pieces == PADDING).float()[:, None, None] * -1e4
        for layer in encoder.encoder.layer:
            layers.append(layer(layers[-1], mask))
        return self.network.ask(joined_layers(layers), *places)


@torch.no_grad()
def export(network: Network) -> Store:
    example = torch.full((3, 7), 9), *(torch.tensor([1, 2]) + shift for shift in (0, 0, 1))
    axes = {name: {0: "targets"} for name in (*INPUTS[1:], "queries")}
    file = io.BytesIO()
    torch.onnx.export(
        _Graph(network).eval(),
        example,
        file,
        input_names=list(INPUTS),
        output_names=["queries"],
        dynamic_axes=axes | {"pieces": {0: "windows", 1: "length"}},
        opset_version=17,
        dynamo=False,
    )
    # Activations are quantized row by row, so a sentence's result does not depend on its batch.
    config = nbits.DefaultWeightOnlyQuantConfig(
        block_size=128, is_symmetric=True, accuracy_level=4, bits=8
    )
    quantizer = nbits.MatMulNBitsQuantizer(
        onnx.load_from_string(file.getvalue()), algo_config=config
    )
    quantizer.process()
    model = quantizer.model.model
    model.graph.output[0].type.tensor_type.shape.dim[1].dim_value = network.judge.query_size
    for node in model.graph.node:
        node.doc_string = ""  # The tracer notes source paths here.
    whole, continuing = piece_tables()
    encoder = np.frombuffer(model.SerializeToString(), np.uint8)
    return pack(
        network.judge.export() | {"encoder": encoder, "whole": whole, "continuing": continuing}
    )
