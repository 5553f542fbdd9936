"""What a user can say about a taxonomy file, where the file leaves it open."""

from dataclasses import dataclass

from taxograph.errors import SettingsError, some
from taxograph.model.iris import check_base
from taxograph.model.labels import language_tag
from taxograph.read.files.source import FilePath

RDF_FORMATS = ("turtle", "rdfxml", "jsonld", "ntriples", "nquads", "trig")
FORMATS = ("edges", "taxo", "levels", "paths", "outline", "obo", "json", *RDF_FORMATS)


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    format: str | None = None
    root: str | None = None
    role: str | None = None
    language: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    child_column: str | None = None  # This and the next two: a heading, or a number from 1.
    parent_column: str | None = None
    id_column: str | None = None
    scheme: str | None = None
    context: FilePath | None = None  # A local copy of a JSON-LD file's remote context.
    base: str | None = None  # For relative IRIs.

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise SettingsError(f"There is no format {self.format!r}; choose one of {some(FORMATS, 20)}")
        if self.role not in (None, "gold", "induced"):
            raise SettingsError(f"The role is {self.role!r}; give 'gold' or 'induced'")
        if self.language is not None and not language_tag(self.language):
            raise SettingsError(f"{self.language!r} is no language tag; give one such as en, de or pt-BR")
        if self.base is not None:
            check_base(self.base)
