"""Finds the GGUF file for a hub model, a folder or a file, fetching and converting it the first time."""

import hashlib
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from moot_runtime.errors import SetupError


def is_path(source: str) -> bool:
    return source.startswith(("/", ".", "~")) or (
        source.endswith(".gguf") and ("/" not in source or Path(source).exists())
    )


def is_missing(source: str) -> bool:
    return is_path(source) and not Path(source).expanduser().exists()


def absence(source: str) -> str:
    """A relative path depends on where the command runs, so it is given in full too."""
    path = Path(source).expanduser().resolve()
    where = "" if str(path) == source else f" (looked for {path})"
    return f"The model {source} does not exist{where}."


def prepare(source: str) -> Path:
    """Quick, and off the network, once the model has been prepared."""
    if not is_path(source):
        return _cached(source, source)
    path = Path(source).expanduser().resolve()
    if path.is_file():
        return path
    if not path.is_dir():
        raise SetupError(absence(source))
    if files := sorted(file.name for file in path.glob("*.gguf")):
        return path / _choose(files, source)
    changed = max((file.stat().st_mtime_ns for file in path.iterdir()), default=0)
    return _cached(str(path), f"{path}@{changed}")


def needs_download(source: str) -> bool:
    return not (is_path(source) or _place(source, source).exists())


def _place(source: str, identity: str) -> Path:
    digest = hashlib.sha256(identity.encode()).hexdigest()[:12]
    return user_cache_path("moot") / "models" / f"{Path(source).name}-{digest}.v1.gguf"


def _cached(source: str, identity: str) -> Path:
    target = _place(source, identity)
    if target.exists():
        return target
    from moot_runtime.local.convert import convert

    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            found = Path(source) if is_path(source) else _download(source)
            unfinished = target.with_suffix(".part")
            unfinished.unlink(missing_ok=True)
            if found.is_file():
                unfinished.symlink_to(found)
            else:
                convert(found, unfinished)
            unfinished.replace(target)
    return target


def _download(source: str) -> Path:
    from httpx2 import HTTPError

    from moot_runtime.hub import hf_hub_download, list_repo_files, snapshot_download
    from moot_runtime.local.convert import check

    pieces = source.split("/", 2)
    repo, named = "/".join(pieces[:2]), pieces[2:]
    try:
        if files := named or [file for file in list_repo_files(repo) if file.endswith(".gguf")]:
            return Path(hf_hub_download(repo, _choose(files, source)))
        small = ["config.json", "tokenizer*.json", "chat_template.*"]
        check(Path(snapshot_download(repo, allow_patterns=small)))  # before gigabytes are fetched
        return Path(snapshot_download(repo, allow_patterns=[*small, "*.safetensors"]))
    except (HTTPError, OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise SetupError(f"Could not download the model {source} from Hugging Face: {cause}") from error


def _choose(files: list[str], source: str) -> str:
    usual = [file for file in files if "q4_k_m" in file.lower()]
    for candidates in (files, usual):
        if len(candidates) == 1:
            return candidates[0]
    raise SetupError(f"{source} holds several GGUF files. Name one, such as {source}/{files[0]}.")
