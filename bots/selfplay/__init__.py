"""Plays matches between bots on this machine, with no server, no database and no sandbox."""
