"""A pretrained model's files, from a folder or from the Hugging Face hub and its cache."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from taxograph.errors import ModelError

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LARGE_ENCODER = "sentence-transformers/all-mpnet-base-v2"
DECODER = "HuggingFaceTB/SmolLM2-135M"
# Trained weights and stored trees depend on these exact files.
REVISIONS = {
    DEFAULT_ENCODER: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    LARGE_ENCODER: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    DECODER: "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
}


@dataclass(frozen=True)
class ModelFiles:
    name: str  # A folder or a repository.

    def find(self, *files: str) -> Path | None:
        """The first of these that the model has."""
        return next(filter(None, map(self._find, files)), None)

    def require(self, *files: str) -> Path:
        if path := self.find(*files):
            return path
        wanted = " or ".join(dict.fromkeys(Path(file).name for file in files))
        raise ModelError(f"The encoder {self.name!r} has no {wanted}; give --encoder a model that has")

    def settings(self, file: str) -> Any:
        """A JSON file's content; an empty mapping if the model has no such file."""
        return json.loads(path.read_bytes()) if (path := self.find(file)) else {}

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_dir()

    def _find(self, file: str) -> Path | None:
        if not self.is_folder:
            return _download(self.name, file)
        return path if (path := Path(self.name, file)).is_file() else None


def _download(repository: str, file: str) -> Path | None:
    """The hub is asked only about files that the cache knows nothing of."""
    import huggingface_hub
    from huggingface_hub import errors

    revision = REVISIONS.get(repository)
    try:
        if (
            cached := huggingface_hub.try_to_load_from_cache(repository, file, revision=revision)
        ) is not None:
            return Path(cached) if isinstance(cached, str) else None
        return Path(huggingface_hub.hf_hub_download(repository, file, revision=revision))
    except errors.RemoteEntryNotFoundError:
        return None
    except errors.GatedRepoError as error:
        raise ModelError(
            f"The encoder {repository!r} is gated; accept its terms on huggingface.co, and set HF_TOKEN"
        ) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise ModelError(
            f"--encoder {repository!r} is neither a folder nor a model on huggingface.co; "
            "check its spelling, or set HF_TOKEN if it is private"
        ) from error
    except Exception as error:  # The hub raises its HTTP client's errors as well as its own.
        if isinstance(error.__cause__, errors.HfHubHTTPError) and error.__cause__.response.status_code == 404:
            return None  # A mirror says no more than this about a missing file.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ModelError(
            f"The encoder {repository!r} is not cached and could not be fetched ({cause}); "
            "connect once to download it, or give --encoder a folder that holds it"
        ) from error
