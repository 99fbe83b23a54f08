"""Writes the C code for each construct of Python.

Python's constructs nest in one another, so these modules call one another in circles. Each imports the others whole.
"""
