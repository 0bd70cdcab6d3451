# TLS ends at the ingress, with the certificate in the Secret `brewhouse-tls`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ingress.yaml
