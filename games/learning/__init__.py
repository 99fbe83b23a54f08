"""Learned evaluations: what they read of a state, the network that judges it, and the file of its weights."""
