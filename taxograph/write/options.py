"""What a user can ask of an export."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from taxograph.model import Taxonomy
from taxograph.model.iris import check_base
from taxograph.model.labels import prose


@dataclass(frozen=True, kw_only=True)
class WriteOptions:
    base: str | None = None
    title: str | None = None
    name: str | None = None  # Its name in the store: the title, if it has no other.
    owl: bool = False
    normalize: bool = False
    scores: bool = True
    excerpts: bool = True
    date: datetime.date | None = None
    gold: Taxonomy | None = None  # This and `figures` are for the HTML explorer.
    figures: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        if self.base is not None:
            check_base(self.base)

    def title_of(self, taxonomy: Taxonomy) -> str:
        root = taxonomy.term[taxonomy.root].name if taxonomy.root is not None else None
        titles = self.title, taxonomy.provenance.params.get("title"), self.name, root
        return next((prose(title) for title in titles if isinstance(title, str) and prose(title)), "Taxonomy")
