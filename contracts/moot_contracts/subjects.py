"""Where messages travel: `moot.v1.<run>.<round>.<stage>.<name>`."""

LOG = "moot.v1"
"""Stored in the run log. Each subject is written once."""

LIVE = "moot.live.v1"
"""Hints on core NATS: a copy of each stored message, and the chunks of text being written."""

ROSTER = "moot.roster.v1.present"
ROLL_CALL = "moot.roster.v1.call"

CALL = "moot.call.v1"
"""Requests on core NATS, as `<service>.<name>`, to which one replica replies."""

UNNAMED = "_"


def subject(run_id: str, stage: str, name: str = UNNAMED, round: int = 0) -> str:
    return f"{LOG}.{run_id}.{round}.{stage}.{name}"


def pattern(stage: str, name: str = "*") -> str:
    """Matches a stage in every run and round."""
    return f"{LOG}.*.*.{stage}.{name}"


def live(stored_subject: str) -> str:
    return LIVE + stored_subject.removeprefix(LOG)


def locate(any_subject: str) -> tuple[str, str]:
    """The run ID and stage of a stored or live subject."""
    run_id, _, stage, _ = any_subject.partition(".v1.")[2].split(".", 3)
    return run_id, stage
