"""Written by `python -m tuning.linear dotsandboxes`. The features are described in evaluation.py."""

WEIGHTS = [108, 78, 8]
