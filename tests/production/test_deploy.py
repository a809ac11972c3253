"""What can be checked of the deployment files without an engine: their schemas, and the commands in them."""

import json
import os
import subprocess
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from harvest.cli.main import build_parser

ROOT = Path(__file__).parents[2]


def check_command(words):
    """Whether it is one of ours."""
    jobs = [place for place, word in enumerate(words) if word.startswith("/opt/harvest/jobs/")]
    if jobs:
        job = ROOT / "jobs" / Path(words[jobs[0]]).name
        assert job.exists()
        words = ["harvest", job.stem, *words[jobs[0] + 1 :]]
    return words[0] == "harvest" and bool(build_parser().parse_args(words[1:]))


@pytest.mark.parametrize(("name", "commands"), [("api", 1), ("job", 1), ("spark", 0)])
def test_kubernetes_manifests(name, commands):
    for resource in yaml.safe_load_all((ROOT / "deploy" / "kubernetes" / f"{name}.yaml").read_text()):
        kubernetes_validate.validate(resource, "1.32", strict=True)
        if template := resource["spec"].get("template"):
            assert template["spec"]["securityContext"]["runAsNonRoot"]
            commands -= sum(check_command(container["args"]) for container in template["spec"]["containers"])
    assert commands == 0


def test_compose_file(installed, tmp_path):
    command = [
        installed / "bin" / "docker-compose",
        "-f",
        ROOT / "deploy" / "compose.yaml",
        "--profile",
        "job",
        "config",
    ]
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "CORPUS": str(tmp_path), "HARVEST_API_KEY": "key"}
    assert b"choose a password" in subprocess.run(command, env=env, capture_output=True).stderr
    output = subprocess.check_output([*command, "--format", "json"], env=env | {"ELASTIC_PASSWORD": "password"})
    services = json.loads(output)["services"]
    assert (
        sum(
            check_command((service.get("entrypoint") or []) + service["command"])
            for service in services.values()
            if service.get("command")
        )
        == 2
    )
    assert [port["host_ip"] for service in services.values() for port in service.get("ports", ())] == ["127.0.0.1"]
