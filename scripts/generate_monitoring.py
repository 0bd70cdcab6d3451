"""Write the Grafana dashboard, and the alerts in the form that the Prometheus operator reads."""

import json
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

MONITORING = Path(__file__).resolve().parent.parent / "deploy/monitoring"

_GATEWAY = 'job="brewhouse-gateway"'
_ANSWERS = "brewhouse_move_answer_seconds"
_BURN_RATE = "objective:brewhouse_burn_rate"
_DATASOURCE = {"type": "prometheus", "uid": "${datasource}"}
_WIDTH, _HEIGHT, _ACROSS = 8, 8, 3


class Panel(NamedTuple):
    title: str
    unit: str
    queries: dict[str, str]
    """By legend."""


def rate(metric: str, by: str = "") -> str:
    return f"sum by ({by}) (rate({metric}[$__rate_interval]))"


def quantile(share: float, histogram: str, by: str = "") -> str:
    return f"histogram_quantile({share}, {rate(f'{histogram}_bucket', f'le, {by}'.strip(', '))})"


def latency(title: str, histogram: str) -> Panel:
    return Panel(title, "s", {"median": quantile(0.5, histogram), "p99": quantile(0.99, histogram)})


ROWS = {
    "Play": [
        Panel("Unfinished games", "short", {"games": "max(brewhouse_live_games)"}),
        Panel("Moves", "ops", {"moves": rate("brewhouse_move_duration_seconds_count")}),
        latency("Move latency", "brewhouse_move_duration_seconds"),
    ],
    "Objectives": [
        Panel("Moves by status", "ops", {"{{code}}": rate(f"{_ANSWERS}_count", "code") + " > 0"}),
        latency("Wait for a move's answer", _ANSWERS),
        Panel(
            "Burn rate, where 1 just meets the objective",
            "short",
            {f"{{{{objective}}}}, {span}": f"{_BURN_RATE}:{span}" for span in ("1h", "6h")},
        ),
    ],
    "Gateway": [
        Panel(
            "Calls by status",
            "reqps",
            {"{{code}}": rate(f"brewhouse_calls_total{{{_GATEWAY}}}", "code")},
        ),
        Panel(
            "Call latency, p99",
            "s",
            {"{{method}}": quantile(0.99, "brewhouse_call_duration_seconds", "method")},
        ),
        Panel(
            "Open streams",
            "short",
            {"{{method}}": f"sum by (method) (brewhouse_open_streams{{{_GATEWAY}}})"},
        ),
    ],
    "Engine": [
        Panel(
            "Cache lookups",
            "ops",
            {
                "{{result}}": rate("brewhouse_cache_lookups_total", "result"),
                "replays": rate("brewhouse_replay_duration_seconds_count"),
            },
        ),
        latency("Replay time", "brewhouse_replay_duration_seconds"),
        latency("Lateness of timeouts", "brewhouse_deadline_lateness_seconds"),
        Panel(
            "Hints and reviews",
            "ops",
            {
                "hints {{result}}": rate("brewhouse_hints_total", "result"),
                "reviews {{result}}": rate("brewhouse_reviews_total", "result"),
            },
        ),
        latency("Time for a hint", "brewhouse_hint_duration_seconds"),
        latency("Time for a review", "brewhouse_review_duration_seconds"),
    ],
    "Queue and deliveries": [
        Panel(
            "Waiting tickets", "short", {"{{queue}}": "max by (queue) (brewhouse_queue_tickets)"}
        ),
        Panel(
            "Wait for a match, p90",
            "s",
            {"{{queue}}": quantile(0.9, "brewhouse_queue_wait_seconds", "queue")},
        ),
        Panel(
            "Outbox and webhook lag",
            "s",
            {
                "{{outbox}} to {{group}}": "max by (outbox, group) (brewhouse_outbox_lag_seconds)",
                "webhooks": "max(brewhouse_webhook_lag_seconds)",
            },
        ),
    ],
    "Redis": [
        latency("Append latency", "brewhouse_append_duration_seconds"),
        Panel(
            "Redis memory",
            "bytes",
            {
                "used": "max(brewhouse_redis_memory_bytes)",
                "limit": "max(brewhouse_redis_memory_limit_bytes)",
            },
        ),
        Panel("Failed batches", "ops", {"{{job}}": rate("brewhouse_redis_failures_total", "job")}),
    ],
    "Processes": [
        Panel("Ready replicas", "short", {"{{job}}": "sum by (job) (brewhouse_ready)"}),
        Panel(
            "Event-loop lag, p99",
            "s",
            {"{{job}}": quantile(0.99, "brewhouse_event_loop_lag_seconds", "job")},
        ),
        Panel(
            "CPU, in cores",
            "short",
            {"{{job}}": rate('process_cpu_seconds_total{job=~"brewhouse-.+"}', "job")},
        ),
    ],
}


def dashboard() -> str:
    panels: list[dict[str, Any]] = []
    for row, (title, members) in enumerate(ROWS.items()):
        top = row * (_HEIGHT + 1)
        across = {"x": 0, "y": top, "w": _WIDTH * _ACROSS, "h": 1}
        panels.append({"type": "row", "title": title, "gridPos": across})
        panels += [_graph(panel, n * _WIDTH, top + 1) for n, panel in enumerate(members)]
    source = {"name": "datasource", "type": "datasource", "query": "prometheus"}
    whole = {
        "uid": "brewhouse",
        "title": "Brewhouse",
        "description": "Generated by scripts/generate_monitoring.py.",
        "schemaVersion": 39,
        "refresh": "30s",
        "time": {"from": "now-1h", "to": "now"},
        "templating": {"list": [source]},
        "panels": [{"id": n, **panel} for n, panel in enumerate(panels, 1)],
    }
    return json.dumps(whole, indent=2) + "\n"


def _graph(panel: Panel, x: int, y: int) -> dict[str, Any]:
    return {
        "type": "timeseries",
        "title": panel.title,
        "datasource": _DATASOURCE,
        "gridPos": {"x": x, "y": y, "w": _WIDTH, "h": _HEIGHT},
        "fieldConfig": {"defaults": {"unit": panel.unit, "min": 0}, "overrides": []},
        "targets": [
            {"refId": chr(ord("A") + n), "expr": query, "legendFormat": legend}
            for n, (legend, query) in enumerate(panel.queries.items())
        ],
    }


def operator_rules() -> str:
    return (
        "# Generated from ../prometheus/alerts.yml by `make monitoring`.\n"
        "apiVersion: monitoring.coreos.com/v1\n"
        "kind: PrometheusRule\n"
        "metadata:\n"
        "  name: brewhouse\n"
        "spec:\n"
    ) + textwrap.indent((MONITORING / "prometheus/alerts.yml").read_text("utf-8"), "  ")


def generated() -> dict[Path, str]:
    return {
        MONITORING / "grafana/brewhouse.json": dashboard(),
        MONITORING / "operator/rules.yaml": operator_rules(),
    }


if __name__ == "__main__":
    for file, text in generated().items():
        file.write_text(text, "utf-8")
