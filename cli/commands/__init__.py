"""One module for each command. Its function or group `command` reads the flags, makes a call, and prints."""
