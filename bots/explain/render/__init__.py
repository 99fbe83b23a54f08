"""Shows a search as text, as a picture, or as a page."""
