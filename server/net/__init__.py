"""Sockets and HTTP: frames come in and leave as typed requests, and events go out."""
