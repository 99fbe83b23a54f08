"""The port: each client begins with an HTTP request, and is sent a page or given a WebSocket."""
