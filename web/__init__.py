"""Static files for the browser."""
