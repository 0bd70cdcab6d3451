# For Compose, whose DNS gives every replica of a service.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files:
  - alerts.yml
scrape_configs:
  - job_name: brewhouse-engine
    dns_sd_configs:
      - {names: [engine], type: A, port: 9100}
  - job_name: brewhouse-matchmaking
    dns_sd_configs:
      - {names: [matchmaking], type: A, port: 9100}
  - job_name: brewhouse-gateway
    dns_sd_configs:
      - {names: [gateway], type: A, port: 9100}
