# TLS ends at the ingress, with the certificate in the Secret `brewhouse-tls`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ingress.yaml
configMapGenerator:
  - name: brewhouse-settings
    behavior: merge
    literals:
      # Without this, all players would share the ingress's address, and its rate limits.
      # Narrow it to your pod network.
      - BREWHOUSE_TRUSTED_PROXIES=10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
