"""The `[search]` table: where research looks on the web, and what it may fetch."""

from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, IPvAnyNetwork, SecretStr, model_validator

from moot_runtime.settings.table import Count, Seconds, Table


def _checked(secret: SecretStr) -> SecretStr:
    url = secret.get_secret_value().strip()
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:  # Its message may quote a password.
        sound = False
    if not sound or not url.isprintable() or "@" in parts.path + parts.query + parts.fragment:
        raise ValueError("give a URL like https://host/path, with any / ? # in a password percent-encoded")
    return SecretStr(url)


SecretUrl = Annotated[SecretStr, AfterValidator(_checked)]


class EngineSettings(Table):
    searxng: SecretUrl | None = None
    mediawiki: SecretUrl | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if bool(self.searxng) == bool(self.mediawiki):
            raise ValueError("give either `searxng` (the instance's URL) or `mediawiki` (the URL of api.php)")
        return self


class SearchSettings(Table):
    engines: tuple[EngineSettings, ...] = ()
    language: str | None = Field(default=None, pattern=r"^(auto|all|[a-z]{2,3}(-[a-zA-Z]{2})?)$")
    interval: float = Field(default=1, ge=0, le=600)
    max_wait: Seconds = 30
    backoff: float = Field(default=30, ge=0, le=3600)
    timeout: Seconds = 20
    max_bytes: Count = 16 * 2**20
    redirects: int = Field(default=5, ge=0, le=20)
    concurrency: Count = 16
    allow_networks: tuple[IPvAnyNetwork, ...] = ()
    proxy: SecretUrl | None = None
    contact: str = Field(default="", pattern=r"^[ -~]{0,200}$")
