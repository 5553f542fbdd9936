"""What a user can say about a taxonomy file, where the file leaves it open."""

from collections.abc import Sequence
from dataclasses import dataclass

from taxograph.errors import SettingsError, some
from taxograph.model.iris import check_base
from taxograph.model.labels import language_tag
from taxograph.read.files.source import FilePath

RDF_FORMATS = ("turtle", "rdfxml", "jsonld", "ntriples", "nquads", "trig")
TABLE_FORMATS = ("edges", "levels", "codes", "paths", "list")
FORMATS = (*TABLE_FORMATS, "taxo", "outline", "thesaurus", "tree", "obo", "obograph", "json", *RDF_FORMATS)


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    format: str | None = None
    root: str | None = None
    role: str | None = None
    language: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    child_column: str | None = None  # Each column is given by its heading, or its number from 1.
    parent_column: str | None = None
    id_column: str | None = None
    code_column: str | None = None
    depth_column: str | None = None
    path_column: str | None = None
    level_columns: str | Sequence[str] | None = None  # Top first; as one string, with commas between them.
    separator: str | None = None  # Between the names of a path.
    header: bool | None = None
    scheme: str | None = None
    context: FilePath | None = None  # A local copy of a JSON-LD file's remote context.
    base: str | None = None  # For relative IRIs.

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise SettingsError(f"There is no format {self.format!r}; choose one of {some(FORMATS, 20)}")
        if self.role not in (None, "gold", "induced"):
            raise SettingsError(f"The role is {self.role!r}; give 'gold' or 'induced'")
        if self.language is not None and not language_tag(self.language):
            raise SettingsError(f"{self.language!r} is not a language tag; give one such as en, de or pt-BR")
        if self.base is not None:
            check_base(self.base)

    def columns(self) -> dict[str, str]:
        """The single columns that the user has named, by their role."""
        named = {
            "name": self.child_column, "parent": self.parent_column, "id": self.id_column,
            "code": self.code_column, "depth": self.depth_column, "path": self.path_column,
        }  # fmt: skip
        return {role: str(column) for role, column in named.items() if column not in (None, "")}

    def levels(self) -> list[str]:
        names = self.level_columns or ()
        return [str(name).strip() for name in (names.split(",") if isinstance(names, str) else names)]
