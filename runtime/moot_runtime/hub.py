"""Downloads from Hugging Face. It is slow to import, so import this only where a model is needed."""

from huggingface_hub import (
    constants,
    hf_hub_download,
    list_repo_files,
    snapshot_download,
    try_to_load_from_cache,
)

__all__ = ["hf_hub_download", "list_repo_files", "snapshot_download", "try_to_load_from_cache"]

# Mirrors have their users set timeouts of decades, and httpcore2 2.19 overflows on any above 24 days.
_A_DAY = 86_400
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _A_DAY)
constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, _A_DAY)
