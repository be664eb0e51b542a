import pytest

from moot_runtime.reading.reader import Reader


@pytest.fixture(scope="package")
async def reader():
    shared = Reader()
    yield shared
    await shared.aclose()
