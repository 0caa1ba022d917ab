"""The deployment files, and the examples of the docs."""

import contextlib
import json
import os
import re
import subprocess
import sys
import urllib.parse
import urllib.request
from functools import partial

import yaml
from harness import ROOT, Server, free_port, run, wait_until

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
    assert report.count("passed for resource") == 4, report


def test_every_variable_of_the_files_is_read_by_the_program():
    files = [path for path in DOCKER.rglob("*") if path.is_file()]
    used = {name for path in files for name in re.findall(r"ZOUAVE_\w+", path.read_text())}
    known = run(os.environ["ZOUAVE_PROGRAM"], "serve", "--help")
    of_the_build = {"ZOUAVE_TOOLCHAIN", "ZOUAVE_GAZETTEER_FILE"}
    assert used - of_the_build <= set(re.findall(r"ZOUAVE_\w+", known))


def test_prometheus_scrapes_the_server_and_answers_the_dashboards_queries(tmp_path):
    config = yaml.safe_load((DOCKER / "monitoring/prometheus.yml").read_text())
    panels = json.loads((DOCKER / "monitoring/dashboard.json").read_text())["panels"]
    address = f"127.0.0.1:{free_port()}"

    def has_answer(query):
        url = f"http://{address}/api/v1/query?" + urllib.parse.urlencode({"query": query})
        with contextlib.suppress(OSError):
            return json.load(urllib.request.urlopen(url))["data"]["result"]

    with Server("--token", "t") as server:
        allowed = {"Authorization": "Bearer t"}
        server.http("/v1/locate", '{"posts": [{"text": "Orage à Lyon"}]}'.encode(), allowed)
        metrics = server.http("/metrics", None, allowed)[1]
        assert "zouave_linked_mentions_total 1\n" in metrics
        (tmp_path / "token").write_text("t")
        job = config["scrape_configs"][0]
        del job["dns_sd_configs"]
        job["static_configs"] = [{"targets": [server.url.removeprefix("http://")]}]
        job["authorization"]["credentials_file"] = str(tmp_path / "token")
        config["global"]["scrape_interval"] = "1s"
        (tmp_path / "prometheus.yml").write_text(yaml.dump(config))
        command = ["prometheus", f"--web.listen-address={address}"]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as prometheus:
            try:
                for target in (target for panel in panels for target in panel["targets"]):
                    wait_until(partial(has_answer, target["expr"]), seconds=60)
            finally:
                prometheus.kill()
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
