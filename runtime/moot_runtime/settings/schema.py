"""Every setting, with its default."""

import os
import re
from pathlib import Path
from typing import Any, Literal, Self

from platformdirs import user_data_path
from pydantic import Field, SecretStr, model_validator

from moot_contracts.hints import Offer
from moot_contracts.values import Token
from moot_runtime.settings.cache import CacheSettings
from moot_runtime.settings.graph import GraphSettings
from moot_runtime.settings.math import MathSettings
from moot_runtime.settings.research import ResearchSettings
from moot_runtime.settings.search import SearchSettings
from moot_runtime.settings.sources import SourcesSettings
from moot_runtime.settings.table import Count, Name, Seconds, Table, Url
from moot_runtime.settings.tools import ToolsSettings

DEFAULT_MODEL = "local/HuggingFaceTB/SmolLM2-1.7B-Instruct"


class ModelSettings(Table):
    name: str = Field(default=DEFAULT_MODEL, min_length=1)
    api_base: Url | None = None
    api_key_env: str | None = None
    context: int | None = Field(default=None, ge=512)
    max_tokens: Count | None = None
    concurrency: Count | None = None
    fallbacks: tuple[str, ...] = Field(default=(), max_length=8)
    patience: Seconds = 60

    @model_validator(mode="after")
    def _served_in_one_place(self) -> Self:
        if self.api_base and self.local_source:
            raise ValueError(
                "an API base needs the name of the model served there, such as MOOT_MODEL=openai/NAME"
            )
        return self

    @property
    def local_source(self) -> str | None:
        """The hub model, folder or file to run on llama.cpp; None for a model served elsewhere."""
        if self.name.startswith("local/"):
            return self.name.removeprefix("local/")
        # LiteLLM's provider prefixes are all in lower case, so `Owner/name` is none of them.
        ours = re.match(r"[/.~]|[^/]*\.gguf$|[^/]*[A-Z][^/]*/", self.name)
        return self.name if ours and not self.api_base else None

    @property
    def back_end(self) -> str:
        """Models with the same back end share one queue."""
        return self.local_source or self.api_base or self.name.partition("/")[0]

    @property
    def assumed_context(self) -> int:
        return self.context or 4096

    @property
    def slots(self) -> int:
        return self.concurrency or (2 if self.local_source else 8)


class ExpertSettings(Table):
    description: str = Field(min_length=1, max_length=400)
    prompt: str
    model: str = "default"
    examples: tuple[str, ...] = Field(default=(), max_length=100)
    slots: Count | None = None
    streams: bool = True
    rated: bool = True
    enabled: bool = True

    @property
    def offer(self) -> Offer:
        return Offer(description=self.description, examples=self.examples, streams=self.streams)


class Roles(Table):
    judge: str = "default"
    thinking: str = "default"


class Thinking(Table):
    threshold: float = Field(default=0.6, ge=0, le=1)


class Deadlines(Table):
    direct: Seconds = 300
    auto: Seconds = 300
    deep: Seconds = 540
    research: Seconds = 900


class Limits(Table):
    runs_in_flight: Count | None = None
    request_bytes: Count = 16 * 2**20


class Store(Table):
    retention_days: float = Field(default=30, gt=0, le=36_500)
    max_bytes: Count = 4 * 2**30
    replicas: int = Field(default=1, ge=1, le=5)

    @property
    def retention(self) -> float:
        return self.retention_days * 86_400


class Delivery(Table):
    ack_wait: Seconds = 10
    attempts: Count = 3
    backoff: Seconds = 0.5
    grace: Seconds = 25


class Logs(Table):
    format: Literal["auto", "json", "text"] = "auto"
    level: Literal["debug", "info", "warning", "error"] = "warning"


class Settings(Table):
    data_dir: Path = Field(default_factory=lambda: user_data_path("moot"))
    url: Url | None = None
    nats_url: SecretStr | None = None
    chroma_url: SecretStr | None = None
    neo4j_url: SecretStr | None = None
    searxng_url: SecretStr | None = None
    api_keys: tuple[tuple[Token, SecretStr], ...] = ()
    sharing: dict[Token, tuple[Token | Literal["*"], ...]] = Field(default={})
    models: dict[str, ModelSettings] = Field(default={"default": ModelSettings()})
    roles: Roles = Roles()
    experts: dict[Name, ExpertSettings] = Field(default={})
    cache: CacheSettings = CacheSettings()
    experts_on_demand: bool = False
    """Something starts an expert when it has a backlog, so one that is not running may be planned for."""
    math: MathSettings = MathSettings()
    tools: ToolsSettings = ToolsSettings()
    research: ResearchSettings = ResearchSettings()
    search: SearchSettings = SearchSettings()
    sources: SourcesSettings = SourcesSettings()
    graph: GraphSettings = GraphSettings()
    thinking: Thinking = Thinking()
    deadlines: Deadlines = Deadlines()
    limits: Limits = Limits()
    store: Store = Store()
    delivery: Delivery = Delivery()
    logs: Logs = Logs()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.enabled_experts:
            raise ValueError("every expert is switched off; at least one is needed")
        secrets = [secret.get_secret_value() for _, secret in self.api_keys]
        if not all(secrets) or len(set(secrets)) < len(secrets):
            raise ValueError("each API key needs a secret of its own")
        for reference in self._model_references():
            if reference not in self.models and "/" not in reference:
                raise ValueError(
                    f"model {reference!r} is neither a [models.NAME] table ({', '.join(self.models)}) "
                    "nor a provider/model name"
                )
        return self

    @property
    def enabled_experts(self) -> dict[str, ExpertSettings]:
        return {name: expert for name, expert in self.experts.items() if expert.enabled}

    def model(self, reference: str) -> ModelSettings:
        return self.models.get(reference) or ModelSettings(name=reference)

    def with_fallbacks(self, reference: str) -> list[ModelSettings]:
        """A fallback's own fallbacks are not followed."""
        return list(map(self.model, dict.fromkeys([reference, *self.model(reference).fallbacks])))

    def readable_by(self, owner: str) -> list[str]:
        """Whose sources an owner's questions draw on, their own first."""
        sharers = (sharer for sharer, readers in self.sharing.items() if {owner, "*"} & set(readers))
        return list(dict.fromkeys([owner, *sharers]))

    def secrets(self) -> list[str]:
        keys = [os.environ.get(model.api_key_env or "", "") for model in self.models.values()]
        return [*keys, *(secret.get_secret_value() for _, secret in self.api_keys)]

    def models_in_use(self) -> set[ModelSettings]:
        return {self.model(reference) for reference in self._model_references()}

    def back_ends(self) -> dict[str, int]:
        """How many calls each may have at once. The lowest `concurrency` that is written down wins."""
        models = sorted(self.models_in_use(), key=lambda model: (model.concurrency is not None, -model.slots))
        return {model.back_end: model.slots for model in models}

    def _model_references(self) -> list[str]:
        tables = [self.math, self.tools, self.research, self.sources, self.graph]
        users: list[Any] = [*tables, *self.enabled_experts.values()]
        named = ["default", self.roles.judge, self.roles.thinking, *(user.model for user in users)]
        return [
            *named,
            *(other for name in named if name in self.models for other in self.models[name].fallbacks),
        ]
