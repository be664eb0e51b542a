import socket

from moot import bus


async def test_a_port_that_is_taken_just_after_it_was_picked_is_picked_again(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as rival:
        taken, pick = [rival.getsockname()[1]], bus._free_port
        monkeypatch.setattr(bus, "_free_port", lambda preferred: taken.pop() if taken else pick(preferred))
        async with bus.embedded(tmp_path) as url:
            assert not taken and not url.endswith(f":{rival.getsockname()[1]}")
