"""The bi-encoder in PyTorch, for training. The package runs the same model with ONNX and NumPy."""

import json
from collections.abc import Sequence
from itertools import groupby

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from taxograph.induce.hypernyms.ranker.bi_encoder import BLOCKS, INVERSE_TEMPERATURE
from taxograph.induce.hypernyms.ranker.embeddings import MEAN_SHRINKAGE, NEIGHBOURS
from taxograph.vectors.bert import relative_buckets
from taxograph.vectors.hub import LARGE_ENCODER, ModelFiles

RANK, ADAPTED_LAYERS = 16, 8  # The top layers. Gradients stop below them, which saves a fifth of the time.
WIDTH, HEADS, DROPOUT = 256, 4, 0.1
_MATRICES = (*(f"attention.attn.{part}" for part in "qkvo"), "intermediate.dense", "output.dense")


class AdaptedEncoder(nn.Module):
    """MPNet in bfloat16, frozen, with low-rank updates (LoRA, Hu et al. 2022) to its top layers."""

    def __init__(self) -> None:
        super().__init__()
        files = ModelFiles(LARGE_ENCODER)
        self.config = json.loads(files.require("config.json").read_bytes())
        self.frozen = {
            name: weight if "Norm" in name or "embeddings" in name else weight.bfloat16()
            for name, weight in load_file(files.require("model.safetensors")).items()
        }
        self.layers = [f"encoder.layer.{number}" for number in range(self.config["num_hidden_layers"])]
        self.adapted = [
            f"{layer}.{matrix}" for layer in self.layers[-ADAPTED_LAYERS:] for matrix in _MATRICES
        ]
        shapes = [self.frozen[f"{name}.weight"].shape for name in self.adapted]
        self.down = nn.ParameterList(torch.randn(RANK, inputs) / inputs**0.5 for _, inputs in shapes)
        self.up = nn.ParameterList(torch.zeros(outputs, RANK) for outputs, _ in shapes)

    def forward(self, ids: Sequence[Sequence[int]]) -> Tensor:
        """Unit vectors. The tokens of all texts form one matrix, so that none is padding."""
        order = sorted(range(len(ids)), key=lambda row: len(ids[row]))
        shapes = [(len(list(rows)), length) for length, rows in groupby(len(ids[row]) for row in order)]
        tokens = [token for row in order for token in ids[row]]
        places = [self.config["pad_token_id"] + 1 + place for row in order for place in range(len(ids[row]))]
        states = self.frozen["embeddings.word_embeddings.weight"][tokens]
        states = self.norm(
            states + self.frozen["embeddings.position_embeddings.weight"][places], "embeddings"
        )
        for layer in self.layers:
            states = self.layer(states, layer, shapes)
        pooled = torch.cat([group.mean(dim=1) for group in _by_length(states, shapes)])
        return functional.normalize(pooled)[np.argsort(order)]

    def layer(self, states: Tensor, name: str, shapes: list[tuple[int, int]]) -> Tensor:
        inputs = states.bfloat16()
        parts = torch.stack([self.linear(inputs, f"{name}.attention.attn.{part}") for part in "qkv"], dim=1)
        attended = torch.cat([self.attention(group) for group in _by_length(parts.float(), shapes)])
        attended = self.linear(attended.bfloat16(), f"{name}.attention.attn.o")
        states = self.norm(states + attended, f"{name}.attention")
        hidden = functional.gelu(self.linear(states.bfloat16(), f"{name}.intermediate.dense"))
        return self.norm(states + self.linear(hidden, f"{name}.output.dense"), f"{name}.output")

    def attention(self, parts: Tensor) -> Tensor:
        texts, length = parts.shape[:2]
        heads = parts.view(texts, length, 3, self.config["num_attention_heads"], -1).permute(2, 0, 3, 1, 4)
        bias = self.frozen["encoder.relative_attention_bias.weight"][relative_buckets(length)]
        attended = functional.scaled_dot_product_attention(*heads, bias.permute(2, 0, 1)[None].float())
        return attended.transpose(1, 2).reshape(texts * length, -1)

    def linear(self, inputs: Tensor, name: str) -> Tensor:
        outputs = functional.linear(inputs, self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"])
        if name not in self.adapted:
            return outputs
        place = self.adapted.index(name)
        return outputs.addmm(inputs @ self.down[place].bfloat16().T, self.up[place].bfloat16().T)

    def norm(self, states: Tensor, name: str) -> Tensor:
        scale, bias = (self.frozen[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, scale.shape, scale, bias, self.config["layer_norm_eps"])


def _by_length(rows: Tensor, shapes: list[tuple[int, int]]) -> list[Tensor]:
    pieces = rows.split([texts * length for texts, length in shapes])
    return [piece.unflatten(0, shape) for piece, shape in zip(pieces, shapes, strict=True)]


class NeighbourAttention(nn.Module):
    """A transformer block in which each term attends to itself and to its nearest terms."""

    def __init__(self) -> None:
        super().__init__()
        self.attend, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        self.cosine_weights = nn.Parameter(torch.linspace(0, 1, HEADS))
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, states: Tensor, cosines: Tensor, near: Tensor) -> Tensor:
        heads = self.attend(_standardised(states)).view(len(states), 3, HEADS, -1).permute(1, 2, 0, 3)
        bias = INVERSE_TEMPERATURE * self.cosine_weights[:, None, None] * cosines
        attended = functional.scaled_dot_product_attention(*heads, bias.masked_fill(~near, -torch.inf))
        states = states + self.dropout(self.mix(attended.transpose(0, 1).flatten(1)))
        return states + self.dropout(self.narrow(self.widen(_standardised(states)).relu()))


def _standardised(states: Tensor) -> Tensor:
    return functional.layer_norm(states, states.shape[1:])


class ListHead(nn.Module):
    """From one list's vectors to the logit of each (child, parent) pair, and of each term being a parent."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.read = nn.Linear(2 * size, WIDTH)
        self.blocks = nn.ModuleList(NeighbourAttention() for _ in range(BLOCKS))
        self.query, self.key, self.term = (nn.Linear(WIDTH, outputs) for outputs in (size, size, 2))
        for output in (self.query, self.key, self.term):
            nn.init.zeros_(output.weight), nn.init.zeros_(output.bias)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        scale = vectors.shape[1] ** 0.5
        centred = functional.normalize(vectors - vectors.sum(dim=0) / (len(vectors) + MEAN_SHRINKAGE))
        cosines = centred @ centred.T
        near = cosines >= cosines.topk(min(NEIGHBOURS + 1, len(vectors))).values[:, -1:]
        states = self.read(self.dropout(scale * torch.cat([vectors, centred], dim=1)))
        for block in self.blocks:
            states = block(states, cosines, near)
        states = _standardised(states)
        queries, keys = (centred + output(states) / scale for output in (self.query, self.key))
        generality, is_parent = self.term(states).T
        return INVERSE_TEMPERATURE * queries @ keys.T + generality, is_parent


class BiEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = AdaptedEncoder()
        self.head = ListHead(self.encoder.config["hidden_size"])

    def arrays(self) -> dict[str, np.ndarray]:
        """As the package reads them."""
        found = dict(self.head.state_dict())
        for name, down, up in zip(self.encoder.adapted, self.encoder.down, self.encoder.up, strict=True):
            found |= {f"{name}.down": down, f"{name}.up": up}
        return {name: weight.detach().half().numpy() for name, weight in found.items()}
