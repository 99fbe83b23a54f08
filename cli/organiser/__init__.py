"""The organiser's side of a ladder and of a class."""
