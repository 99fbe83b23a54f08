"""The wire: typed messages, their msgpack codec, and a client that reconnects."""
