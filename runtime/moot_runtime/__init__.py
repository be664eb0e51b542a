"""The plumbing that every service shares: run log, worker loop, models, settings and telemetry."""
