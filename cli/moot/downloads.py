"""Fetches the models before any run's clock starts, where the user can see the progress."""

import sys

from moot_runtime import embeddings
from moot_runtime.errors import SetupError
from moot_runtime.local import weights
from moot_runtime.settings import Settings


def fetch_models(settings: Settings) -> None:
    for model in settings.models_in_use():
        if source := model.local_source:
            weights.prepare(source)
    try:
        embeddings.prepare()
    except SetupError as error:
        print(f"moot: {error} The judge model will do all the routing.", file=sys.stderr)
