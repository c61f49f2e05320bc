"""Validates the deployment files with the tools that read them."""

import re
import secrets
import subprocess
from contextlib import ExitStack

import pytest
import yaml

from drollery.launcher import ports
from drollery_core.proto.reflection import SERVICES
from tests.deploy import manifests
from tests.deploy.manifests import install_programs, run_checked
from tests.installation import wait_until

OVERLAYS = ["small", "production"]


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    """Run kubectl against a real API server that has no nodes."""
    directory, token = tmp_path_factory.mktemp("kubernetes"), secrets.token_hex(16)
    run_checked(manifests.ROOT / "deploy/make_tls.sh", directory)
    (directory / "tokens").write_text(f"{token},operator,1,system:masters\n")
    client_url, peer_url = (f"http://127.0.0.1:{ports.find_loopback_port()}" for _ in range(2))
    port = ports.find_loopback_port()
    etcd = [
        install_programs("etcd") / "etcd",
        f"--listen-client-urls={client_url}",
        f"--advertise-client-urls={client_url}",
        f"--listen-peer-urls={peer_url}",
        f"--initial-advertise-peer-urls={peer_url}",
        f"--initial-cluster=default={peer_url}",
    ]
    server = [
        install_programs("kubernetes-server") / "kube-apiserver",
        f"--etcd-servers={client_url}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        f"--secure-port={port}",
        "--endpoint-reconciler-type=none",
        "--disable-admission-plugins=ServiceAccount",
        "--service-cluster-ip-range=10.0.0.0/24",
        "--service-account-issuer=drollery",
        "--service-account-key-file=tls.crt",
        "--service-account-signing-key-file=tls.key",
        "--tls-cert-file=tls.crt",
        "--tls-private-key-file=tls.key",
        "--token-auth-file=tokens",
    ]
    client = [
        install_programs("kubernetes-client") / "kubectl",
        f"--server=https://127.0.0.1:{port}",
        f"--token={token}",
        "--certificate-authority=ca.crt",
        "--tls-server-name=gateway",
    ]
    process_options = {"cwd": directory, "env": {"HOME": str(directory)}}

    def run_kubectl(*arguments, **options):
        command = [*client, *arguments]
        return subprocess.run(command, capture_output=True, text=True, **process_options, **options)

    with ExitStack() as stack:
        log = stack.enter_context((directory / "log").open("w"))
        for command in (etcd, server):
            process = subprocess.Popen(command, stdout=log, stderr=log, **process_options)
            stack.callback(stack.enter_context(process).kill)
        wait_until(lambda: ports.is_listening(port), 60)
        wait_until(lambda: run_kubectl("get", "--raw=/readyz").returncode == 0, 60)
        yield run_kubectl


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_kubernetes_admits_every_resource_and_its_pods(kubectl, overlay):
    text = yaml.safe_dump_all(manifests.read_resources(overlay))
    text = text.replace("namespace: drollery", f"namespace: {overlay}")
    text = text.replace("\n  name: drollery\n---", f"\n  name: {overlay}\n---")

    def create_pods():
        pods = yaml.safe_dump_all(map(build_pod, manifests.list_workloads(overlay)))
        return kubectl("create", "--dry-run=server", "-n", overlay, "-f-", input=pods)

    applied = kubectl("apply", "--warnings-as-errors", "-f-", input=text)
    assert applied.returncode == 0, applied.stderr
    created = create_pods()
    assert created.returncode == 0, created.stderr
    plain = kubectl("run", "plain", "--image=drollery", "--dry-run=server", "-n", overlay)
    assert 'violates PodSecurity "restricted' in plain.stderr


def build_pod(workload):
    """Return the Pod that the workload's controller would create."""
    spec, name = workload["spec"]["template"]["spec"], workload["metadata"]["name"]
    claims = [item["metadata"]["name"] for item in workload["spec"].get("volumeClaimTemplates", [])]
    volumes = [{"name": claim, "persistentVolumeClaim": {"claimName": claim}} for claim in claims]
    spec = spec | {"volumes": spec.get("volumes", []) + volumes}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}


@pytest.mark.parametrize("deployment", ["compose", *OVERLAYS])
def test_every_service_has_a_container_and_snapshots_have_one_writer(deployment):
    keys = manifests.generate_secrets()
    if deployment == "compose":
        containers = manifests.read_compose_containers(keys)
    else:
        containers = manifests.read_kubernetes_containers(deployment, keys)

    for service in SERVICES:
        assert containers[service].command == ["drollery", "serve", service]
    writers = {name for name, item in containers.items() if "DROLLERY_SNAPSHOT_SECONDS" in item.env}
    assert writers == {"search-snapshots", "glyphs-snapshots"}


def test_the_server_certificate_names_every_host_that_production_connects_to(tmp_path):
    run_checked(manifests.ROOT / "deploy/make_server_tls.sh", tmp_path)
    names = run_checked("openssl", "x509", "-in", tmp_path / "tls.crt", "-noout", "-text")
    containers = manifests.read_kubernetes_containers(
        "production", manifests.generate_secrets()
    ).values()
    text = " ".join(word for item in containers for word in (*item.command, *item.env.values()))

    hosts = set(re.findall(r"[@,]([a-z][\w.-]*):(?:27017|4222|6222)", text))

    assert hosts == set(re.findall(r"DNS:([\w.-]+)", names))


def test_compose_has_no_default_password():
    keys = manifests.generate_secrets()

    for missing in keys:
        with pytest.raises(AssertionError, match=missing):
            manifests.read_compose_config(keys | {missing: ""})
