"""One module for each command. It reads its flags, makes a call, and prints."""
