"""The HTTP port: Connect, gRPC-Web and the web client."""
