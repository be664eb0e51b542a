"""The cache from cold, in a server that lasts for one command."""

import json


async def test_a_computed_answer_opens_no_chroma_and_is_there_for_the_next_command(moot):
    states = [json.loads((await moot.command("ask", "--json", "17% of 240"))[1]) for _ in range(2)]
    assert [state["cache_hit"] for state in states] == [False, True]
    assert not (moot.settings().data_dir / "cache").exists()
