"""The browser client: static files that know only the wire. It starts at main.js."""
