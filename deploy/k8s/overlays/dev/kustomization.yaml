# For kind or minikube: one of everything, from an image loaded into the cluster.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: brewhouse
resources:
  - ../../base
components:
  - ../../components/redis
images:
  - {name: brewhouse, newTag: dev}
patches:
  - target:
      kind: Deployment
    patch: |-
      - op: replace
        path: /spec/template/spec/containers/0/resources/requests
        value: {cpu: 50m, memory: 192Mi}
