"""The `[tools]` table."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, JsonValue, model_validator

from moot_runtime.settings.table import Name, Seconds, Table, Url

BUILT_IN = "moot"

Variable = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


class ServerSettings(Table):
    """An outside MCP server. Secrets are given as the names of environment variables."""

    command: tuple[str, ...] = ()
    cwd: Path | None = None
    env: dict[Variable, str] = Field(default_factory=dict)
    pass_env: tuple[Variable, ...] = ()
    url: Url | None = None
    api_key_env: Variable | None = None
    headers_env: dict[str, Variable] = Field(default_factory=dict)
    allow: tuple[str, ...]
    read_only: tuple[str, ...] = ()
    arguments: dict[str, JsonValue] = Field(default_factory=dict)
    examples: tuple[str, ...] = Field(default=(), max_length=100)
    timeout: Seconds | None = None

    @model_validator(mode="after")
    def _one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either `command` (stdio) or `url` (streamable HTTP)")
        if self.url and (self.cwd or self.env or self.pass_env):
            raise ValueError("`cwd`, `env` and `pass_env` go with `command`, not with `url`")
        if self.command and (self.api_key_env or self.headers_env):
            raise ValueError("`api_key_env` and `headers_env` go with `url`; a command takes `pass_env`")
        return self

    def allows(self, tool: str) -> bool:
        return any(fnmatchcase(tool, pattern) for pattern in self.allow)

    def may_change(self, tool: str) -> bool:
        """The server's own `readOnlyHint` is not trusted: a wrong one would let a call be repeated."""
        return not any(fnmatchcase(tool, pattern) for pattern in self.read_only)


class ToolsSettings(Table):
    model: str = "default"
    timeout: Seconds = 30
    shortlist: int = Field(default=4, ge=1, le=20)
    servers: dict[Name, ServerSettings] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _own_name_is_free(self) -> Self:
        if BUILT_IN in self.servers:
            raise ValueError(f"the server name {BUILT_IN!r} is taken by the built-in tools")
        return self
