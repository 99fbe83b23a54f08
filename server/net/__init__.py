"""Sockets and HTTP: frames come in and leave as typed requests, and events go out.

The `listener` gives each new client a `handshake`, which either serves a page (`http`) or makes it a `socket`.
A `session` reads that socket's requests. The `gateway` signs it in, and from then on the server knows it as a
`connection`.
"""
