"""A topic tree or an is-a taxonomy."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from taxograph.model import views
from taxograph.model.hierarchy import Hierarchy

if TYPE_CHECKING:
    from rdflib import Graph


@dataclass(frozen=True, kw_only=True, repr=False)
class Taxonomy(Hierarchy):
    """Derive a changed one with `dataclasses.replace`."""

    def _repr_html_(self) -> str:
        return views.notebook_html(self)

    def to_networkx(self) -> Any:
        return views.to_networkx(self)

    def to_rdflib(self, *, base: str | None = None, owl: bool = False, scores: bool = True) -> "Graph":
        """The statements that `export` would write. `taxograph.to_rdflib` has more options."""
        # The one call against the flow of data: users expect this method, and it needs the whole exporter.
        import taxograph

        return taxograph.to_rdflib(self, base=base, owl=owl, scores=scores)

    def rows(self) -> list[dict[str, Any]]:
        """Ready for `pandas.DataFrame`."""
        return views.rows(self)
