"""Child processes: the one way to start one, and how a hung one is noticed."""
