"""The choices that shape an is-a taxonomy."""

from dataclasses import dataclass

from taxograph.errors import SettingsError

METHODS = ("ranker", "zafar", "strings", "triples", "unverified-triples")


@dataclass(frozen=True, kw_only=True)
class HypernymSettings:
    method: str = "ranker"
    attach_all: bool = False
    min_score: float | None = None
    vectors: str = "encoder"  # or corpus, or file
    max_terms: int = 2000  # When they are mined.
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise SettingsError(f"There is no method {self.method!r}; give one of {', '.join(METHODS)}")
        if self.min_score is not None:
            if not 0 <= self.min_score <= 1:
                raise SettingsError(f"--min-score is {self.min_score}; give a probability from 0 to 1")
            if self.method != "ranker" or self.attach_all:
                raise SettingsError("--min-score is for --method ranker without --attach-all; leave it out")
        if self.vectors != "encoder" and self.method in ("ranker", "strings"):
            raise SettingsError(
                f"--method {self.method} takes no --vectors; give --method zafar, or leave them out"
            )
        if self.max_terms < 1:
            raise SettingsError(f"--max-terms is {self.max_terms}; give 1 or more")

    @property
    def cut_off(self) -> float | None:
        """None leaves it to the ranker."""
        return 0 if self.attach_all else self.min_score
