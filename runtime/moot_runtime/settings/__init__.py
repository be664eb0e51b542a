"""Moot's settings."""

from moot_runtime.settings.loading import load
from moot_runtime.settings.schema import ExpertSettings, ModelSettings, Settings

__all__ = ["ExpertSettings", "ModelSettings", "Settings", "load"]
