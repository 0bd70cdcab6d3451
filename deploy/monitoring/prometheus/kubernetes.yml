# For a plain Prometheus in the `monitoring` namespace, which may list the pods of `brewhouse`.
# The rules and the dashboard expect these job names: brewhouse-engine, and so on.
rule_files:
  - alerts.yml
scrape_configs:
  - job_name: brewhouse
    scrape_interval: 15s
    kubernetes_sd_configs:
      - role: pod
        namespaces:
          names: [brewhouse]
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_container_port_name]
        regex: ops
        action: keep
      - source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_name]
        replacement: brewhouse-$1
        target_label: job
      - source_labels: [__meta_kubernetes_pod_name]
        target_label: instance
