"""The feed of live matches to an MQTT broker."""
