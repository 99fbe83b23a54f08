"""Running matches: the pure match and its clock, and the referee that commits and announces each move."""
