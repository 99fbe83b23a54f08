"""A person's match in the terminal: what was asked for, how it is found, and its screen."""
