"""The HTTP port: Connect, gRPC-Web and the browser client."""
