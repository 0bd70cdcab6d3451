# Production, on a Redis or a Redis Cluster that runs elsewhere. Its password is
# BREWHOUSE_REDIS_PASSWORD in the Secret `brewhouse-secrets`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: brewhouse
resources:
  - ../../base
components:
  - ../../components/scaling
  - ../../components/ingress
  - ../../components/backup
images:
  - {name: brewhouse, newName: registry.example.com/brewhouse, newTag: 0.1.0}
configMapGenerator:
  - name: brewhouse-settings
    behavior: merge
    literals:
      - BREWHOUSE_REDIS_MODE=cluster # or single, or sentinel
      - BREWHOUSE_REDIS_ADDRESSES=redis.example.com:6379
      - BREWHOUSE_REDIS_TLS=on
