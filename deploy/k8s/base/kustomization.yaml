# The three services. An overlay adds a Redis, from components/.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - engine.yaml
  - matchmaking.yaml
  - gateway.yaml
  - network-policies.yaml
patches:
  - path: every-service.yaml
    target:
      kind: Deployment
configMapGenerator:
  - name: brewhouse-settings
    literals:
      - BREWHOUSE_HOST=0.0.0.0
      - BREWHOUSE_GRPC_PORT=50051
      - BREWHOUSE_LINK_PORT=50052
      - BREWHOUSE_HTTP_PORT=8080
      - BREWHOUSE_OPS_PORT=9100
      - BREWHOUSE_ENGINE_ADDRESSES=engine:50051
      - BREWHOUSE_MATCHMAKING_ADDRESSES=matchmaking:50051
      - BREWHOUSE_ENGINE_BALANCER=engine-balancer:50051
      - BREWHOUSE_MATCHMAKING_BALANCER=matchmaking-balancer:50051
      - BREWHOUSE_DRAIN_SECONDS=10
