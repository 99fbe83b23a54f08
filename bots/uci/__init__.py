"""The built-in search as a UCI engine. The bridges to other engines are in `engines`."""
