"""Written by `python -m tuning.linear connect4`. The features are described in evaluation.py."""

WEIGHTS = [12, 6, -4, 9, 13, 21, 3, 112, -3, 59, 5, -10, 8, 13, 15, 50, 34, -2]
