"""What carrying edits over needs of the inducer, which this stage cannot import."""

from collections.abc import Collection, Sequence
from typing import Protocol

from taxograph.model import Document, Taxonomy


class Routing(Protocol):
    def graft(self, tree: Taxonomy, key: str, artifact: bytes) -> tuple[Taxonomy, Sequence[int]]:
        """Gives a topic the artifact of an earlier split. Returns the tree, and the cluster of each part."""

    def place(self, tree: Taxonomy, names: set[str]) -> list[Document] | None:
        """Sends the named documents down a tree, if their texts are at hand."""

    def homes(self, tree: Taxonomy, texts: Sequence[str]) -> list[str] | None:
        """The key of the topic that each text goes to; None if the tree cannot classify."""

    def resorted(self, old: Taxonomy, new: Taxonomy) -> list[Document] | None:
        """Documents of `new` in the topics of `old`; None if `old` has them already, or cannot classify."""

    def successors(self, old: Taxonomy, new: Taxonomy) -> dict[str, list[str]]:
        """By an old document's digest, those of the new documents that are nearer to it than to any other."""

    def restore(self, tree: Taxonomy, key: str, digests: Collection[str]) -> Taxonomy:
        """Gives the topic these documents, and those like them. Returns `tree` itself if it cannot."""

    def teach(
        self,
        tree: Taxonomy,
        key: str,
        examples: Sequence[str],
        description: str | None,
        digests: Sequence[str],
    ) -> Taxonomy:
        """Moves the documents with these digests to the topic, and teaches it."""
