"""Fine-tunes the bi-encoder. Needs the `train` extra; `train_ranker` reads what this writes.

python -m scripts.train_bi_encoder FOLDER CHECKPOINTS

The folds of the sources join the training one by one, and the model is saved before each does. The ranker's
networks then see each fold through a model that has not, as they will see a user's list. A run that is
stopped goes on from its last checkpoint.
"""

import argparse
import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch.nn import functional
from torch.optim.swa_utils import get_ema_multi_avg_fn

from scripts.hierarchies import FOLDS, PROJECTION_SOURCES, hierarchies, projection_hierarchies
from scripts.leak_filter import reported_terms
from scripts.term_lists import TermList, branch_lists
from scripts.torch_bi_encoder import BiEncoder
from taxograph.induce.hypernyms.ranker.bi_encoder import MAX_TOKENS, as_input
from taxograph.model.graph import adjacency, reachable
from taxograph.vectors.encoder import PretrainedEncoder
from taxograph.vectors.hub import LARGE_ENCODER

# Each stage's steps, and the fold that is still unseen at its end.
STAGES = ((400, 2), (400, 1), (500, 0), (900, None))
LISTS, LIST_TERMS, FAMILY_TERMS = 2, (70, 150), 16  # A step takes so many lists, of such sizes.
ENCODER_RATE, HEAD_RATE, DECAY, WARM_UP = 8e-4, 6e-4, 0.05, 40
AVERAGING = 0.985  # What is saved is a moving average of the weights, which is steadier.
BALANCE = 0.5  # 0 weighs every term alike, 1 every source.
NEW_FOLD_WEIGHT = 2  # So that a fold which joins late catches up.
# Their terms are long and their subjects narrow, so they teach the least for their cost.
SPECIALIST_WEIGHT = 0.25
SPECIALIST = ("cell_ontology", "chebi", "cwe", "gene_ontology", "hs", "ncbi_common_names", "obi", "pato")
SPECIALIST += ("plant_ontology", "uberon", "kbpedia_general")
IS_PARENT_WEIGHT = 0.5
CHECKPOINT_STEPS = 100


def sampled_terms(branch: TermList, rng: random.Random) -> list[str]:
    """Neighbouring families with their ancestors, so that the wrong parents are near misses."""
    edges = sorted(branch.pairs | branch.hidden)
    parents, children = adjacency(edges), adjacency((b, a) for a, b in edges)
    order: dict[str, None] = {}
    waiting = [branch.root]
    while waiting:
        if (term := waiting.pop()) in children and term not in order:
            order[term] = None
            waiting += rng.sample(children[term], len(children[term]))
    families, size, kept = list(order), rng.randint(*LIST_TERMS), set()
    start = rng.randrange(len(families))
    for parent in families[start:] + families[:start]:
        if len(kept) < size:
            kept |= reachable(parents, parent) | set(
                rng.sample(children[parent], min(FAMILY_TERMS, len(children[parent])))
            )
    return sorted(kept)


def loss_of(model: BiEncoder, vectors: torch.Tensor, names: list[str], branch: TermList) -> torch.Tensor:
    """-log(the probability of a child's parents together), and the log loss of which terms are parents."""
    row = {name: number for number, name in enumerate(names)}
    gold, hidden = torch.zeros(2, len(names), len(names), dtype=torch.bool)
    for matrix, pairs in ((gold, branch.pairs), (hidden, branch.hidden)):
        ends = [(row[child], row[parent]) for child, parent in pairs if child in row and parent in row]
        matrix[tuple(np.array(ends, int).reshape(-1, 2).T)] = True
    logits, is_parent = model.head(vectors)
    asked = gold.fill_diagonal_(False).any(dim=1)
    chances = logits.masked_fill(hidden.clone().fill_diagonal_(True), -torch.inf)[asked].log_softmax(dim=1)
    placing = -chances.masked_fill(~gold[asked], -torch.inf).logsumexp(dim=1).sum()
    known = gold.any(dim=0) | ~hidden.any(dim=0)
    telling = functional.binary_cross_entropy_with_logits(
        is_parent[known], gold.any(dim=0)[known].float(), reduction="sum"
    )
    return placing + IS_PARENT_WEIGHT * telling


def sampling_weights(branches: Sequence[TermList], stage: int) -> list[float]:
    joined = [-1, *(fold for _, fold in STAGES[:stage])]
    sizes = Counter(each.source for each in branches for _ in each.names)
    return [
        (each.fold in joined)
        * len(each.names)
        / sizes[each.source] ** BALANCE
        * (NEW_FOLD_WEIGHT if each.fold == joined[-1] else 1)
        * (SPECIALIST_WEIGHT if each.source in SPECIALIST else 1)
        for each in branches
    ]


class Trainer:
    def __init__(self, checkpoint: Path) -> None:
        torch.manual_seed(0)
        self.model, self.average, self.checkpoint = BiEncoder(), BiEncoder(), checkpoint
        self.average.load_state_dict(self.model.state_dict())
        groups = [{"params": part.parameters()} for part in (self.model.encoder, self.model.head)]
        self.optimiser = torch.optim.AdamW(groups, weight_decay=DECAY, fused=True)
        self.tokenizer = PretrainedEncoder(LARGE_ENCODER, quantized=True)

    def step(self, drawn: list[tuple[list[str], TermList]], schedule: float) -> float:
        ids = self.tokenizer.tokenize([as_input(name) for names, _ in drawn for name in names], MAX_TOKENS)
        vectors = self.model.encoder(ids).split([len(names) for names, _ in drawn])
        losses = (loss_of(self.model, part, *each) for part, each in zip(vectors, drawn, strict=True))
        loss = sum(losses) / len(ids)
        for group, rate in zip(self.optimiser.param_groups, (ENCODER_RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * schedule
        self.optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1)
        self.optimiser.step()
        get_ema_multi_avg_fn(AVERAGING)(list(self.average.parameters()), list(self.model.parameters()), None)
        return loss.item()

    def save(self, steps: int) -> None:
        tensors = {"steps": torch.tensor(steps)}
        for (name, weight), mean in zip(
            self.model.named_parameters(), self.average.parameters(), strict=True
        ):
            parts = {"weight": weight, "average": mean, **self.optimiser.state[weight]}
            tensors |= {f"{name}/{part}": tensor.detach() for part, tensor in parts.items()}
        save_file(tensors, partial := self.checkpoint.with_suffix(".new"))
        partial.replace(self.checkpoint)

    def resume(self) -> int:
        """The steps that are done."""
        if not self.checkpoint.exists():
            return 0
        tensors = load_file(self.checkpoint)
        for (name, weight), mean in zip(
            self.model.named_parameters(), self.average.parameters(), strict=True
        ):
            weight.data, mean.data = tensors[f"{name}/weight"], tensors[f"{name}/average"]
            self.optimiser.state[weight] = {
                p: tensors[f"{name}/{p}"] for p in ("step", "exp_avg", "exp_avg_sq")
            }
        return int(tensors["steps"])


def train(branches: Sequence[TermList], folder: Path) -> None:
    trainer, ends = Trainer(folder / "checkpoint.safetensors"), list(accumulate(steps for steps, _ in STAGES))
    weights, losses = [sampling_weights(branches, stage) for stage in range(len(STAGES))], []
    for step in range(trainer.resume() + 1, ends[-1] + 1):
        stage, rng = bisect_left(ends, step), random.Random(step)
        torch.manual_seed(step)
        drawn = [(sampled_terms(each, rng), each) for each in rng.choices(branches, weights[stage], k=LISTS)]
        losses.append(trainer.step(drawn, min(1, step / WARM_UP) * (1 - step / (ends[-1] + 1))))
        if step == ends[stage]:
            name = "final" if (unseen := STAGES[stage][1]) is None else f"without-fold-{unseen}"
            np.savez_compressed(folder / f"{name}.npz", **trainer.average.arrays())
        if step % CHECKPOINT_STEPS == 0:
            trainer.save(step)
            print(f"step {step} of {ends[-1]}: loss {np.mean(losses[-CHECKPOINT_STEPS:]):.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("checkpoints", type=Path)
    arguments = parser.parse_args()
    sources = {*PROJECTION_SOURCES, *(source for fold in FOLDS for source in fold)}  # All but WordNet.
    chosen = (*hierarchies(arguments.folder), *projection_hierarchies(arguments.folder))
    chosen = [each for each in chosen if each.language == "en" and each.source in sources]
    arguments.checkpoints.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    train(branch_lists(chosen, reported_terms(arguments.folder)), arguments.checkpoints)


if __name__ == "__main__":
    main()
