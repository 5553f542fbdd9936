"""What a user can choose."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from numbers import Integral

from taxograph.errors import SettingsError
from taxograph.induce.naming.protocol import Namer
from taxograph.induce.topics.adaptive.encoding import EncoderSource

MAX_DEPTH = 6
MAX_TOPICS = 5000


@dataclass(frozen=True, kw_only=True)
class AdaptiveSettings:
    levels: tuple[int, ...] | None = None  # The total number of topics at each level, top first.
    depth: int | None = None
    language: str | None = None  # Detected if not given.
    encoder: EncoderSource = field(default_factory=EncoderSource)  # By default, one for the language.
    namer: Namer | None = None
    excerpts: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise SettingsError(f"seed is {self.seed!r}; give a whole number from 0")
        if not isinstance(self.namer, Namer | None):
            raise SettingsError(f"A namer needs a method name(request); {type(self.namer).__name__} has none")
        if self.language is not None and not re.fullmatch(r"[a-zA-Z]{2}([-_]\w+)*|und|mul", self.language):
            raise SettingsError(f"language is {self.language!r}; give a two-letter code, such as en or fr")
        if self.depth is not None and self.depth not in range(1, MAX_DEPTH + 1):
            raise SettingsError(f"depth is {self.depth!r}; give 1 to {MAX_DEPTH}")
        if self.levels is None:
            return
        shown = ",".join(map(str, self.levels))
        if len(self.levels) not in range(1, MAX_DEPTH + 1):
            raise SettingsError(f"levels has {len(self.levels)} numbers; give 1 to {MAX_DEPTH}, as in 6,20")
        if any(total not in range(2, MAX_TOPICS + 1) for total in self.levels):
            raise SettingsError(f"levels is {shown}; a level has 2 to {MAX_TOPICS:,} topics")
        if any(upper >= lower for upper, lower in pairwise(self.levels)):
            raise SettingsError(
                f"levels is {shown}, but these are totals and must grow; for 5 topics with about 4 subtopics "
                "each, give 5,20"
            )
        if self.depth not in (None, len(self.levels)):
            raise SettingsError(
                f"depth is {self.depth}, but levels {shown} has {len(self.levels)}; give one of them"
            )
