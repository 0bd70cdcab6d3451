"""Files that are made from others, or that must keep up with them."""

import re

import yaml

from scripts import generate_monitoring, generate_settings_doc
from tests.support.tools import ROOT


def test_the_page_of_settings_is_current():
    assert generate_settings_doc.PAGE.read_text("utf-8") == generate_settings_doc.page(), (
        "run `make settings-doc`"
    )


def test_the_dashboard_and_the_operators_rules_are_current():
    for file, text in generate_monitoring.generated().items():
        assert file.read_text("utf-8") == text, "run `make monitoring`"


def test_every_alert_has_a_runbook_entry_and_a_test_that_fires_it():
    folder = ROOT / "deploy/monitoring/prometheus"
    groups = yaml.safe_load((folder / "alerts.yml").read_text("utf-8"))["groups"]
    tests = yaml.safe_load((folder / "alerts.test.yml").read_text("utf-8"))["tests"]
    runbook = (ROOT / "docs/runbook.md").read_text("utf-8")

    alerts = {rule["alert"] for group in groups for rule in group["rules"] if "alert" in rule}
    checks = [check for test in tests for check in test["alert_rule_test"]]
    assert {check["alertname"] for check in checks if check.get("exp_alerts")} == alerts
    assert set(re.findall(r"^## (Brewhouse\w+)$", runbook, re.MULTILINE)) == alerts


def test_deployment_files_and_guides_name_only_real_settings():
    guides = [ROOT / "docs/operations.md", ROOT / "docs/runbook.md"]
    files = [ROOT / "compose.yaml", ROOT / "Dockerfile", *guides, *ROOT.glob("deploy/**/*.yaml")]
    real = set(re.findall(r"BREWHOUSE_\w+", generate_settings_doc.page()))
    for file in files:
        assert set(re.findall(r"BREWHOUSE_\w+", file.read_text("utf-8"))) <= real, file
