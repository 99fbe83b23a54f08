"""`plyhall balance`: has a bot play itself, and tells a game's designer what came of it."""
