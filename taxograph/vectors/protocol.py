"""What the inducers need of a sentence encoder."""

from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class Encoder(Protocol):
    """Any object with this method, such as a `sentence_transformers.SentenceTransformer`."""

    def encode(self, texts: list[str], /) -> Any:
        """A matrix with one row a text. The rows need not have unit length."""
        ...
