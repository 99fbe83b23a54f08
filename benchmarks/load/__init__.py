"""A load generator, and the servers that plyhall is compared with. Everything stays on loopback."""
