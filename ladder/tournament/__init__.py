"""What a Swiss or a round-robin tournament decides: who meets whom in each round, and who stands where."""
