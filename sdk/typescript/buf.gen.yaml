version: v2
inputs:
  - directory: ../../protos
    paths: [../../protos/brewhouse/v1, ../../protos/google/rpc]
plugins:
  - local: protoc-gen-es
    out: src/gen
    opt: [target=ts, import_extension=js]
