# Swift messages and Connect clients. See docs/client-guide.md.
version: v2
inputs:
  - directory: .
    paths: [protos/brewhouse/v1, protos/google/rpc]
plugins:
  - local: protoc-gen-swift
    out: swift
  - local: protoc-gen-connect-swift
    out: swift
