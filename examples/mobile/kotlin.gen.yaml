# Kotlin messages and Connect clients, in com.brewhouse.v1. See docs/client-guide.md.
version: v2
managed:
  enabled: true
inputs:
  - directory: .
    paths: [protos/brewhouse/v1, protos/google/rpc]
plugins:
  - protoc_builtin: java
    out: kotlin
    opt: lite
  - protoc_builtin: kotlin
    out: kotlin
    opt: lite
  - local: protoc-gen-connect-kotlin
    out: kotlin
