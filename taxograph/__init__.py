"""Topic trees from documents, is-a taxonomies from term lists.

Each name is imported on first use, so that a call pays only for the libraries it needs.
"""

from importlib import import_module
from typing import Any

from taxograph.errors import TaxographError, TaxographWarning
from taxograph.version import __version__

_HOMES = {
    "Taxonomy": "model",
    "apply_edits": "api.editing",
    "undo": "api.editing",
    "assign": "api.topics",
    "check": "api.files",
    "diff": "api.editing",
    "expand": "api.expanding",
    "add_placements": "api.expanding",
    "explain": "api.explaining",
    "induce_hypernyms": "api.hypernyms",
    "induce_topics": "api.topics",
    "judge_sample": "api.judging",
    "judge_score": "api.judging",
    "judge_splits": "api.judging",
    "split_topic": "api.topics",
    "named_queries": "api.store",
    "open_store": "api.store",
    "read_corpus": "read.corpora.corpus",
    "read_taxonomy": "api.files",
    "export": "api.files",
}

__all__ = ["TaxographError", "TaxographWarning", "__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'taxograph' has no attribute {name!r}")
    return getattr(import_module(f"taxograph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
