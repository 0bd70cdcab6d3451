# Goes after ../redis, and makes of it a primary and two replicas, each with a Sentinel in its pod.
# docs/durability.md says what this survives, and why.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - disruption-budget.yaml
  - services.yaml
patches:
  - path: replicated.yaml
  - path: pinned-names.yaml
    target:
      kind: Deployment
configMapGenerator:
  - name: brewhouse-settings
    behavior: merge
    literals:
      - BREWHOUSE_REDIS_MODE=sentinel
      - BREWHOUSE_REDIS_ADDRESSES=redis-0.redis:26379,redis-1.redis:26379,redis-2.redis:26379
  - name: redis-scripts
    behavior: merge
    files:
      - join-group.sh
      - start-sentinel.sh
      - could-take-over.sh
  - name: redis-names
    files:
      - pin-names.sh
