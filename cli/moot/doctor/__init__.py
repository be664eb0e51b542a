"""The checks of `moot doctor`. Each is an async generator of findings, and downloads nothing."""
