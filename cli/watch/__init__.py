"""Live matches through an MQTT broker: the subscription, the matches that it tells of, and their screen."""
