# Needs three nodes of 2 CPUs and 8 GiB, a default storage class, an ingress controller and the
# metrics server.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: brewhouse
resources:
  - ../../base
components:
  - ../../components/redis
  - ../../components/redis-sentinel
  - ../../components/scaling
  - ../../components/ingress
  - ../../components/backup
images:
  - {name: brewhouse, newName: registry.example.com/brewhouse, newTag: 0.1.0}
configMapGenerator:
  - name: brewhouse-settings
    behavior: merge
    # Your settings, from docs/settings.md. A change here rolls the services.
    literals:
      - BREWHOUSE_LOG_LEVEL=info
      # - BREWHOUSE_ARCHIVE_URL=s3://bucket/brewhouse
