class Unsupported(Exception):
    """A construct has no translation. Its place in the C code then hands the call back to Python."""
