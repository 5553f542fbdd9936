"""A namer that asks a language model, and keeps another namer's name wherever the answer will not do."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from taxograph.induce.naming.namer import HeadingNamer
from taxograph.induce.naming.protocol import Name, Namer, NamingRequest, run_namer
from taxograph.llm.messages import Answer
from taxograph.llm.model import LanguageModel, language_model
from taxograph.llm.name_prompts import SCREENING_TEST, name_prompts
from taxograph.llm.parents import SOURCE
from taxograph.model import fold, tidy
from taxograph.model.privacy import mask_personal_details

MAX_NAME_CHARACTERS, MAX_NAME_WORDS, MAX_DESCRIPTION_CHARACTERS = 80, 8, 400
SHARES = (1.0, 0.5, 0.25)  # Of the full prompt, in each round.
# The share of names that the encoder finds nearer to their own group than to its siblings on average.
# Chance is a half. Below the first a model is refused; below the second, only those names are taken.
MIN_FITTING, FULL_TRUST = 0.65, 0.85
PRIOR_NAMES = 4


def group_namer(namer: Namer | None, llm: str | LanguageModel | None) -> Namer | None:
    """The one that a caller's options ask for; None is the built-in namer."""
    return namer if llm is None else LanguageModelNamer(language_model(llm), namer or HeadingNamer())


@dataclass(frozen=True)
class LanguageModelNamer:
    model: LanguageModel
    fallback: Namer | None = None  # Without one, a group keeps the name that it has.

    def name(self, request: NamingRequest) -> Mapping[str, Name]:
        if self.fallback is None:
            names = {group.key: Name(group.name or group.key) for group in request.groups if not group.fixed}
        else:
            names = run_namer(self.fallback, request)
        proposed, failures = self._ask(request)
        for key in self._distrusted(request, proposed):
            failures[key] = "did not fit"
            del proposed[key]
        for key in _repeated(request, names, proposed):
            failures[key] = "repeated"
            del proposed[key]
        self.model.report(len(proposed), "name", Counter(failures[k] for k in names if k not in proposed))
        return names | proposed

    def _ask(self, request: NamingRequest) -> tuple[dict[str, Name], dict[str, str]]:
        names: dict[str, Name] = {}
        failures: dict[str, str] = {}
        wanted = {group.key for group in request.groups}
        for share in SHARES:
            if not (prompts := [p for p in name_prompts(request, share) if wanted & {*p.keys.values()}]):
                break
            answers, _ = self.model.ask([p.request for p in prompts], SCREENING_TEST if share == 1 else None)
            wanted = set()
            for prompt, answer in zip(prompts, answers, strict=True):
                for field, key in prompt.keys.items():
                    if name := self._checked(answer, field):
                        names.setdefault(key, name)
                    else:
                        failures[key] = answer.failure or "missing or too long"
                    if answer.failure in ("too long", "cut off"):
                        wanted.add(key)
        return names, failures

    def _checked(self, answer: Answer, field: str) -> Name | None:
        text = _plain(answer.content.get(field), MAX_NAME_CHARACTERS)
        if not text or len(text.split()) > MAX_NAME_WORDS:
            return None
        description = _plain(answer.content.get("description"), MAX_DESCRIPTION_CHARACTERS)
        return Name(text, description, SOURCE, self.model.name)

    def _distrusted(self, request: NamingRequest, names: Mapping[str, Name]) -> list[str]:
        fits = _fits(request, names)
        share = (sum(fits.values()) + PRIOR_NAMES) / (len(fits) + PRIOR_NAMES)
        if share < MIN_FITTING:
            self.model.refuse(f"only {sum(fits.values()):,} of {len(fits):,} names fit their groups")
        return [key for key, fit in fits.items() if not fit and share < FULL_TRUST]


def _plain(value: object, limit: int) -> str | None:
    """One line with a letter in it, and with no link or contact details."""
    if not isinstance(value, str) or len(value) > limit or "://" in value:
        return None
    text = tidy(" ".join(value.encode(errors="ignore").decode().split()))
    return text if any(map(str.isalpha, text)) and mask_personal_details(text) == text else None


def _fits(request: NamingRequest, names: Mapping[str, Name]) -> dict[str, bool]:
    """For each name that can be checked: whether it is nearer to its group than to the siblings."""
    centres = {
        g.key: g.vectors.mean(axis=0) for g in request.groups if g.vectors is not None and len(g.vectors)
    }
    rivals = {key: [g.key for g in request.siblings(request.group[key]) if g.key in centres] for key in names}
    keys = [key for key in names if key in centres and rivals[key]]
    if request.encode is None or not keys:
        return {}
    return {
        key: bool(vector @ centres[key] > sum(vector @ centres[k] for k in rivals[key]) / len(rivals[key]))
        for key, vector in zip(keys, request.encode([names[key].text for key in keys]), strict=True)
    }


def _repeated(request: NamingRequest, builtin: Mapping[str, Name], proposed: Mapping[str, Name]) -> set[str]:
    """The higher group keeps a name. A group that falls back brings its built-in name into use, in turn."""
    settled = [*request.taken, *(group.name for group in request.groups if group.fixed and group.name)]
    repeated: set[str] = set()
    while True:
        fallen = (name.text for key, name in builtin.items() if key not in proposed or key in repeated)
        used, before = set(map(fold, [*settled, *fallen])), len(repeated)
        for key in (g.key for g in request.groups if g.key in proposed and g.key not in repeated):
            if (text := fold(proposed[key].text)) in used:
                repeated.add(key)
            used.add(text)
        if len(repeated) == before:
            return repeated
