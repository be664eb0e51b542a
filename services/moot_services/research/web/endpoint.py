"""A JSON API at a URL that the user configured, and that may hold a password."""

import base64
from collections.abc import Mapping

import httpx
from pydantic import BaseModel, SecretStr, ValidationError

from moot_runtime.errors import SetupError
from moot_runtime.settings.search import SearchSettings
from moot_services.research.web.engines import SearchFailed
from moot_services.research.web.fetching import Fetcher, FetchFailed
from moot_services.research.web.pacing import Pacer


class Endpoint:
    """`leaf` ends the path, whether or not the user wrote it. `advice` explains HTTP statuses."""

    def __init__(
        self,
        kind: str,
        secret: SecretStr,
        leaf: str,
        advice: Mapping[int, str],
        settings: SearchSettings,
        fetcher: Fetcher,
    ) -> None:
        try:
            url = httpx.URL(secret.get_secret_value())
        except httpx.InvalidURL:
            raise SetupError(f"The URL of a {kind} is not valid.") from None
        folder = url.path.rstrip("/").removesuffix(f"/{leaf}")
        self.name = f"{kind} {url.netloc.decode()}{folder}"
        self.url = url.copy_with(userinfo=b"", path=f"{folder}/{leaf}")
        self.pacer = Pacer(self.name, settings)
        self._advice = {401: "check the user name and password in its URL", 404: "check its URL", **advice}
        self._fetcher = fetcher
        login = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
        self._headers = {"Authorization": f"Basic {login}"} if url.userinfo else {}

    async def get[Reply: BaseModel](self, parameters: Mapping[str, str | int], shape: type[Reply]) -> Reply:
        url = self.url.copy_merge_params(parameters)
        try:
            async with self._fetcher.open(url, configured=True, headers=self._headers) as response:
                self._check(response)
                return shape.model_validate_json(await self._fetcher.body(response))
        except FetchFailed as error:
            raise SearchFailed(f"{self.name} failed: {error}.") from None
        except ValidationError:
            raise SearchFailed(f"{self.name} did not answer with the expected JSON; check its URL.") from None

    def _check(self, response: httpx.Response) -> None:
        status = response.status_code
        fault = f"it answered HTTP {status}" + (f"; {self._advice[status]}" if status in self._advice else "")
        if status == httpx.codes.TOO_MANY_REQUESTS:
            rest = response.headers.get("retry-after", "")
            raise self.pacer.blocked(fault, float(rest) if rest.isdecimal() else 0)
        if status != httpx.codes.OK:
            raise FetchFailed(fault)


def plain(text: str, length: int = 300) -> str:
    """One line that can be encoded, whatever a model or a server wrote."""
    return " ".join(text.encode(errors="ignore").decode().split())[:length]
