apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: brewhouse
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: service}
  podMetricsEndpoints:
    - port: ops
      interval: 15s
      relabelings:
        - sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_name]
          replacement: brewhouse-$1
          targetLabel: job
        - sourceLabels: [__meta_kubernetes_pod_name]
          targetLabel: instance
