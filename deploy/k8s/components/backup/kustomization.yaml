# Uploads an encrypted backup every six hours. The Secret `brewhouse-backup` says where to, and has
# the bucket's keys and the public key to encrypt to: see docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - cron-job.yaml
