"""Running ladders. The decisions are made in `plyhall.ladder`, and carried out here."""
