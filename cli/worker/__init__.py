"""The work behind `plyhall worker`."""
