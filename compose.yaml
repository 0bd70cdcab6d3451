# Brewhouse on http://localhost:8080, Prometheus on port 9090 and Grafana on port 3000:
#
#   docker build -t brewhouse .
#   [ -s .env ] || (umask 077; docker run --rm brewhouse secrets > .env)
#   docker compose up
name: brewhouse

x-settings: &settings
  BREWHOUSE_REDIS_ADDRESSES: redis:6379
  BREWHOUSE_ENGINE_ADDRESSES: engine:50051
  BREWHOUSE_MATCHMAKING_ADDRESSES: matchmaking:50051
  BREWHOUSE_REDIS_PASSWORD: ${BREWHOUSE_REDIS_PASSWORD:?run brewhouse secrets -o .env}
  BREWHOUSE_SERVICE_TOKEN: ${BREWHOUSE_SERVICE_TOKEN:?run brewhouse secrets -o .env}

# Docker's default keeps a container's logging for ever.
x-logging: &logging
  driver: local

x-service: &service
  build: .
  image: brewhouse
  restart: unless-stopped
  logging: *logging
  stop_grace_period: 20s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  depends_on: [redis]
  healthcheck:
    test:
      - CMD
      - python3
      - -c
      - import urllib.request; urllib.request.urlopen("http://127.0.0.1:9100/readyz")
    interval: 5s
    start_period: 2m

services:
  engine:
    <<: *service
    command: [engine]
    environment:
      <<: *settings
      BREWHOUSE_SIGNING_KEY: ${BREWHOUSE_SIGNING_KEY:?run brewhouse secrets -o .env}
      BREWHOUSE_JOURNAL_URL: /var/lib/brewhouse/journal
    volumes: ["journal:/var/lib/brewhouse"]

  matchmaking:
    <<: *service
    command: [matchmaking]
    environment: *settings

  gateway:
    <<: *service
    command: [gateway]
    environment:
      <<: *settings
      BREWHOUSE_TOKEN_KEYS: ${BREWHOUSE_TOKEN_KEYS:?run brewhouse secrets -o .env}
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:50051:50051

  redis:
    image: redis:8.8
    user: redis
    restart: unless-stopped
    logging: *logging
    command: [sh, /scripts/start-redis.sh]
    environment:
      LISTEN_HOST: 0.0.0.0
      MAX_MEMORY: 1gb
      REDISCLI_AUTH: ${BREWHOUSE_REDIS_PASSWORD:?run brewhouse secrets -o .env}
    volumes:
      - redis:/data
      - ./deploy/k8s/components/redis:/scripts:ro

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    logging: *logging
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - prometheus:/prometheus
      - ./deploy/monitoring/prometheus:/etc/prometheus:ro

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    logging: *logging
    ports:
      - 127.0.0.1:3000:3000
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /var/lib/brewhouse/brewhouse.json
    volumes:
      - ./deploy/monitoring/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/monitoring/grafana/brewhouse.json:/var/lib/brewhouse/brewhouse.json:ro

volumes:
  journal:
  redis:
  prometheus:
