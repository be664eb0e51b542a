"""The short form of `make chaos`."""

from benchmarks.chaos import chaos


async def test_no_run_is_lost_or_doubled_while_processes_and_the_leader_die(moot, model):
    names = ["gateway", "planner", "expert.general", "aggregator"]
    accepted, wrong, faults = await chaos(moot, model, runs=100, seed=1, names=names)
    assert (accepted, wrong, len(faults)) == (100, [], 5)
