"""The containers of docker-compose.yml and k8s/, as Compose and kubectl resolve them."""

import json
import math
import os
import re
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import yaml

from drollery.launcher import conda

ROOT = Path(__file__).parents[2]
VERSIONS = {
    "docker-compose": "5.5",
    "etcd": "3.4",
    "kubernetes-client": "1.34",
    "kubernetes-server": "1.34",
    "seaweedfs": "4.18",
}


@dataclass
class Container:
    """`$(POD)` in its command stands for each replica's name."""

    command: list[str]
    env: dict[str, str]
    replicas: int = 1
    files: dict[str, str] = field(default_factory=dict)
    """The contents of mounted configuration files, by path."""
    secret_mounts: dict[str, str] = field(default_factory=dict)
    """The names of mounted secrets, by directory."""


def install_programs(package):
    return conda.install_package(package, VERSIONS[package])


def run_checked(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def generate_secrets():
    return dict(line.split("=") for line in run_checked(ROOT / "deploy/make_secrets.sh").split())


def read_compose_config(secrets):
    program = install_programs("docker-compose") / "docker-compose"
    options = ["--env-file", os.devnull, "config", "--format", "json"]
    return json.loads(run_checked(program, *options, cwd=ROOT, env=secrets).replace("$$", "$"))


def read_compose_containers(secrets):
    config = read_compose_config(secrets)
    return {
        name: Container(
            (service.get("entrypoint") or []) + service["command"],
            service.get("environment", {}),
            files={
                mount["target"]: Path(config["configs"][mount["source"]]["file"]).read_text()
                for mount in service.get("configs", [])
            },
        )
        for name, service in config["services"].items()
    }


@cache
def read_resources(overlay):
    kubectl = install_programs("kubernetes-client") / "kubectl"
    return list(
        yaml.safe_load_all(run_checked(kubectl, "kustomize", ROOT / "k8s/overlays" / overlay))
    )


def list_workloads(overlay):
    return [
        resource for resource in read_resources(overlay) if "template" in resource.get("spec", {})
    ]


def read_kubernetes_containers(overlay, secrets):
    """Each service has one replica, and each server as many as the overlay says."""
    config_maps = {
        resource["metadata"]["name"]: resource["data"]
        for resource in read_resources(overlay)
        if resource["kind"] == "ConfigMap"
    }
    containers = {}
    for workload in list_workloads(overlay):
        (container,) = workload["spec"]["template"]["spec"]["containers"]
        env = {}
        for source in container.get("envFrom", []):
            env |= config_maps[source["configMapRef"]["name"]]
        for variable in container["env"]:
            env[variable["name"]] = _expand_variables(
                _resolve_variable(variable, container, secrets), env
            )
        replicas = workload["spec"].get("replicas", 1) if workload["kind"] == "StatefulSet" else 1
        command = [_expand_variables(word, env) for word in container["command"]]
        containers[workload["metadata"]["name"]] = Container(
            command, env, replicas, *_read_mounts(workload, config_maps)
        )
    return containers


def _read_mounts(workload, config_maps):
    pod = workload["spec"]["template"]["spec"]
    volumes = {volume["name"]: volume for volume in pod.get("volumes", [])}
    files, secret_mounts = {}, {}
    for mount in pod["containers"][0].get("volumeMounts", []):
        directory = mount["mountPath"]
        match volumes.get(mount["name"]):
            case {"configMap": {"name": name}}:
                files |= {f"{directory}/{key}": text for key, text in config_maps[name].items()}
            case {"secret": {"secretName": name}}:
                secret_mounts[directory] = name
    return files, secret_mounts


def _resolve_variable(variable, container, secrets):
    match variable.get("valueFrom"):
        case {"secretKeyRef": {"key": key, "optional": True}}:
            return secrets.get(key, "")
        case {"secretKeyRef": {"key": key}}:
            return secrets[key]
        case {"fieldRef": {"fieldPath": "metadata.name"}}:
            return "$(POD)"
        case {"resourceFieldRef": {"resource": "requests.cpu"}}:
            cores = str(container["resources"]["requests"]["cpu"]).replace("m", "e-3")
            return str(math.ceil(float(cores)))
    return variable["value"]


def _expand_variables(text, env):
    return re.sub(r"\$\((\w+)\)", lambda match: env.get(match[1], match[0]), text)
