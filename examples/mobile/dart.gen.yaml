# Dart messages and Connect clients. See docs/client-guide.md.
version: v2
inputs:
  - directory: .
    paths: [protos/brewhouse/v1, protos/google/rpc]
plugins:
  - local: protoc-gen-dart
    out: dart
    include_imports: true
    include_wkt: true
  - local: protoc-gen-connect-dart
    out: dart
