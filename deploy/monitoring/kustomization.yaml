# For a cluster that runs the Prometheus operator, and Grafana with its dashboard sidecar.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: brewhouse
labels:
  # What kube-prometheus-stack selects by: the name of its Helm release.
  - pairs: {release: kube-prometheus-stack}
resources:
  - operator/pod-monitor.yaml
  - operator/rules.yaml
configMapGenerator:
  - name: brewhouse-dashboard
    files: [grafana/brewhouse.json]
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}
