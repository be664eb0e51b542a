import asyncio

import httpx


async def test_an_idle_connection_outlasts_the_time_for_which_a_client_would_reuse_it(moot):
    await moot.start("gateway")
    reader, writer = await asyncio.open_connection(moot.http.base_url.host, moot.http.base_url.port)
    for pause in (0, httpx.Limits().keepalive_expiry + 0.5):
        await asyncio.sleep(pause)
        writer.write(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert (await reader.readuntil(b"}")).startswith(b"HTTP/1.1 200")
    writer.close()
