"""The deployment files, and the examples of the docs."""

import json
import os
import re
import sys

import yaml
from harness import ROOT, Server, run

DOCKER = ROOT / "docker"


def test_compose_publishes_on_loopback_only():
    command = ["docker-compose", "-f", DOCKER / "compose.yml", "--profile", "*", "config"]
    services = yaml.safe_load(run(*command, env=os.environ | {"ZOUAVE_TOKEN": "t"}))["services"]
    assert {port["host_ip"] for s in services.values() for port in s.get("ports", [])} == {
        "127.0.0.1"
    }
    assert all(s["read_only"] for name, s in services.items() if name.startswith("zouave"))
    mounts = [v for s in services.values() for v in s.get("volumes", []) if v["type"] == "bind"]
    assert mounts and all(os.path.exists(mount["source"]) for mount in mounts)


def test_the_manifests_fit_the_kubernetes_schemas(tmp_path):
    (tmp_path / "all.yml").write_text(run("kustomize", "build", DOCKER / "kubernetes"))
    report = run("kubernetes-validate", "--strict", tmp_path / "all.yml")
    assert report.count("Validated") == 4, report


def test_every_variable_of_the_files_is_read_by_the_program():
    files = [path for path in DOCKER.rglob("*") if path.is_file()]
    used = {name for path in files for name in re.findall(r"ZOUAVE_\w+", path.read_text())}
    known = run(os.environ["ZOUAVE_PROGRAM"], "serve", "--help")
    of_the_build = {"ZOUAVE_TOOLCHAIN", "ZOUAVE_GAZETTEER_FILE"}
    assert used - of_the_build <= set(re.findall(r"ZOUAVE_\w+", known))


def test_prometheus_reads_the_metrics_and_the_dashboards_queries(tmp_path):
    with Server() as server:
        server.first_place("Orage à Lyon")
        metrics = server.http("/metrics")[1]
        assert server.metric("linked_mentions_total") == 1
    run("promtool", "check", "metrics", input=metrics)
    run("promtool", "check", "config", "--syntax-only", DOCKER / "monitoring/prometheus.yml")
    panels = json.loads((DOCKER / "monitoring/dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    rules = [{"record": f"q{number}", "expr": query} for number, query in enumerate(queries)]
    (tmp_path / "rules.yml").write_text(yaml.dump({"groups": [{"name": "all", "rules": rules}]}))
    run("promtool", "check", "rules", tmp_path / "rules.yml")
    served = set(re.findall(r"^zouave_\w+", metrics, re.M))
    assert set(re.findall(r"zouave_\w+", " ".join(queries))) <= served
    documented = (ROOT / "docs/monitoring.md").read_text()
    assert all(name in documented for name in re.findall(r"# TYPE zouave_(\w+)", metrics))


def test_the_manuals_calls_work():
    manual = (ROOT / "docs/service.md").read_text().replace("\\\n", "")
    commands = re.findall(r"^    ((?:grpcurl|curl|python3) .*)", manual, re.M)
    assert {command.split()[0] for command in commands} == {"grpcurl", "curl", "python3"}
    with Server() as server:
        for command in commands:
            command = command.replace("http://127.0.0.1:50052", server.url)
            command = command.replace("127.0.0.1:50051", server.address)
            command = command.replace("python3", sys.executable)
            assert "Q456" in run("bash", "-c", command, cwd=ROOT)
