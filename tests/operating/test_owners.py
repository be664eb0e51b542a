"""One key can read nothing of another's, unless the settings share it."""

from tests.support.library import listed, upload

ANN, BOB, EVE = ({"Authorization": f"Bearer secret-of-{name}"} for name in ("ann", "bob", "eve"))
FILES = {
    "leave.md": "# Leave\n\nStaff get 28 days of paid leave a year.",
    "services.csv": "subject,relation,object\nCheckout,depends on,Ledger\nLedger,depends on,Vault",
}
QUESTIONS = {"How many days of paid leave do staff get?": "28", "What does Checkout depend on?": "Ledger"}


async def start(moot, model):
    moot.env["MOOT_API_KEYS"] = ",".join(f"{name}:secret-of-{name}" for name in ("ann", "bob", "eve"))
    moot.config["sharing"] = {"ann": ["bob"]}
    model.script["merger"] = lambda call: call.last.partition("[1] Leave: ")[2].partition("\n")[0]
    await moot.start(plus=["cache", "research", "graph", "ingest"])
    await upload(moot, FILES, ANN)


async def knows(moot, key):
    return [fact in (await moot.ask(asked, key))["final_answer"] for asked, fact in QUESTIONS.items()]


async def test_another_key_sees_no_run_source_fact_or_cached_answer(moot, model):
    await start(moot, model)
    assert (await knows(moot, ANN), await knows(moot, EVE)) == ([True, True], [False, False])
    run = await moot.ask("What is the capital of Australia?", ANN)
    assert not (await moot.ask(run["query"], EVE))["cache_hit"]
    document = (await listed(moot, ANN))["leave.md"]
    paths = (await moot.http.get("/openapi.json")).json()["paths"]
    ids = {"{run_id}": run["id"], "{source_id}": document["id"], "{id}": document["id"]}
    for path, methods in paths.items():
        filled = next((path.replace(name, id) for name, id in ids.items() if name in path), path)
        for method in methods if filled != path else set(methods) & {"get"}:
            body = {"good": False} if method == "post" else None
            reply = await moot.http.request(method, filled, headers=EVE, json=body)
            assert filled == path or reply.status_code == 404, (method, path)
            assert not [word for word in ("28 days", "Ledger", "leave.md") if word in reply.text], path
    assert set(await listed(moot, ANN)) == set(FILES)
    assert (await moot.ask(run["query"], ANN))["cache_hit"]


async def test_shared_sources_can_be_asked_about_but_not_changed(moot, model):
    await start(moot, model)
    assert (await knows(moot, BOB), await listed(moot, BOB)) == ([True, True], {})
    for source in (await listed(moot, ANN)).values():
        path = f"/v1/sources/{source['id']}"
        assert (await moot.http.delete(path, headers=BOB)).status_code == 404
        assert (await moot.http.delete(path, headers=ANN)).is_success
    assert await knows(moot, BOB) == [False, False]
