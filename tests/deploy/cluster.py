"""Runs containers as plain processes, each on a loopback address of its own. It needs Linux.

    with Cluster.production(directory, search=3) as cluster:
        cluster.pods["search-1"].kill()
        cluster.pods["search-1"].start()
        cluster.add("search")

Only the caller restarts a process, unless it is a NATS server that has crashed.
"""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families
from pymongo import MongoClient

from drollery.launcher import binaries
from drollery.launcher.supervisor import START_TIMEOUT_SECONDS
from tests.deploy import dns_server, manifests
from tests.installation import Member, run_command, wait_until

SETUP = "mongodb-setup"
RESTART_LOOP = 'until "$@"; do sleep 1; done'
"""Emulates the restart policy. NATS 2.9 can crash if a stream is read during its creation."""
UNSUPPORTED_S3_OPTIONS = ["-s3.port.lance=0"]
"""conda-forge's SeaweedFS is older than the pinned one."""
S3_PARTS = ["master", "volume", "filer", "s3"]
"""SeaweedFS names sockets in /tmp after their gRPC ports, so each cluster needs its own."""


class Pod:
    def __init__(self, name, address, directory):
        self.name, self.address, self.directory = name, address, directory
        self.data, self.log = directory / "data", directory / "log"
        self.command, self.env, self.process = [], {}, None

    def start(self, *options):
        (self.data / "db").mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            command = [*self.command, *options]
            self.process = subprocess.Popen(
                command, env=self.env, cwd=self.directory, stdout=log, stderr=log, process_group=0
            )

    def kill(self):
        """Kill the process group, as a container's end does."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def delete_storage(self):
        self.kill()
        shutil.rmtree(self.data)

    def is_running(self):
        return self.process is not None and self.process.poll() is None

    def is_ready(self, port=9090, path="/readyz"):
        assert self.is_running(), self.format_exit_message()
        with suppress(httpx.TransportError):
            return self._fetch_url(port, path).is_success

    def format_exit_message(self):
        return f"{self.name} has ended: {self.log.read_text()[-2000:]}"

    def get_metric(self, name, **labels):
        families = text_string_to_metric_families(self._fetch_url(9090, "/metrics").text)
        samples = [sample for family in families for sample in family.samples]
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )

    def read_log_entries(self):
        lines = self.log.read_text().splitlines()
        return [json.loads(line) for line in lines if line.startswith("{")]

    def _fetch_url(self, port, path):
        return _http.get(f"http://{self.address}:{port}{path}")


_http = httpx.Client(trust_env=False)


class Cluster:
    """`replicas` maps container names to counts. `env` is added to each service's settings."""

    @classmethod
    def compose(cls, directory, env=None, **replicas):
        return cls(
            directory,
            manifests.read_compose_containers(manifests.generate_secrets()),
            env,
            replicas,
        )

    @classmethod
    def production(cls, directory, env=None, **replicas):
        """The small overlay's S3 server stands in for the operator's own."""
        keys = manifests.generate_secrets()
        small = manifests.read_kubernetes_containers("small", keys)
        containers = manifests.read_kubernetes_containers("production", keys) | {"s3": small["s3"]}
        s3_env = {key: small["library"].env[key] for key in ("AWS_ENDPOINT_URL", "AWS_ALLOW_HTTP")}
        cluster = cls(
            directory, containers, s3_env | {"DROLLERY_PUBLIC_URL": ""} | (env or {}), replicas
        )
        manifests.run_checked(manifests.ROOT / "deploy/make_tls.sh", directory / "drollery-tls")
        addresses = [
            f"IP:{pod.address}" for pod in cluster.list_pods("mongodb") + cluster.list_pods("nats")
        ]
        script = manifests.ROOT / "deploy/make_server_tls.sh"
        manifests.run_checked(script, directory / "drollery-server-tls", *addresses)
        return cluster

    def __init__(self, directory, containers, env, replicas):
        self.pods = {}
        self._directory, self._containers, self._env = directory, containers, env or {}
        self._network = f"127.{1 + secrets.randbelow(254)}.{secrets.randbelow(255)}"
        first_port = 10_000 + secrets.randbelow(8000)
        self._s3_ports = {part: first_port + n for n, part in enumerate(S3_PARTS)}
        self._dns = dns_server.start_dns_server(
            lambda name: [p.address for p in self.list_pods(name) if p.is_running()]
        )
        for name, container in containers.items():
            for _ in range(replicas.get(name, container.replicas)):
                self._create_pod(name)
        self.token = containers["gateway"].env["DROLLERY_ADMIN_TOKEN"]
        self.urls = [f"http://{pod.address}:8000" for pod in self.list_pods("gateway")]
        self.admin = Member(self.urls[0], self.token, "admin")

    def __enter__(self):
        try:
            self.start_servers()
            for pod in self.list_services():
                self._launch(pod)
            self.wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for pod in self.pods.values():
            if pod.is_running():
                pod.kill()
        for port in self._s3_ports.values():
            for socket in Path("/tmp").glob(f"seaweedfs-*-grpc-{port}.sock"):
                socket.unlink()
        self._dns.shutdown()
        self._dns.server_close()

    def start_servers(self):
        for name in ("s3", "mongodb", "nats", SETUP):
            for pod in self.list_pods(name):
                self._launch(pod)
        (setup,) = self.list_pods(SETUP)
        assert setup.process.wait(START_TIMEOUT_SECONDS) == 0, setup.log.read_text()
        self._wait_for_s3()

    def run_command(self, *arguments):
        """Run `drollery` in a new container that has the library's environment."""
        pod = self.pods["library-0"]
        return run_command(*arguments, env=self._get_environment(pod))

    def list_pods(self, name):
        return [pod for pod in list(self.pods.values()) if _get_container_name(pod) == name]

    def list_services(self):
        return [pod for pod in self.pods.values() if self._is_service(pod)]

    def add(self, name):
        """Start one more replica, at a new address."""
        pod = self._create_pod(name)
        self._launch(pod)
        return pod

    def wait_until_ready(self):
        self._wait_for_s3()
        for pod in self.list_services():
            wait_until(pod.is_ready, START_TIMEOUT_SECONDS)
        wait_until(self.admin.is_ready)

    def find_primary(self):
        with MongoClient(self.pods["library-0"].env["DROLLERY_MONGO_URL"]) as client:
            address = client.admin.command("hello")["primary"].partition(":")[0]
        return next(pod for pod in self.list_pods("mongodb") if pod.address == address)

    def _wait_for_s3(self):
        s3 = self.pods["s3-0"]
        wait_until(lambda: s3.is_ready(8333, "/healthz") and (s3.directory / "s3-ready").exists())

    def _is_service(self, pod):
        return self._containers[_get_container_name(pod)].command[:2] == ["drollery", "serve"]

    def _create_pod(self, container):
        name = f"{container}-{len(self.list_pods(container))}"
        self.pods[name] = Pod(name, f"{self._network}.{len(self.pods) + 1}", self._directory / name)
        return self.pods[name]

    def _launch(self, pod):
        container = self._containers[_get_container_name(pod)]
        pod.command = [
            self._resolve_placeholders(word, pod)
            for word in container.command
            if word not in UNSUPPORTED_S3_OPTIONS
        ]
        for path, text in container.files.items():
            file = pod.directory / path.lstrip("/")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(self._resolve_mounts(text, pod))
        if self._is_service(pod):
            pod.command.insert(0, "nice")  # Servers that are starved of CPU lose their quorum.
        if _get_container_name(pod) == "nats":
            pod.command[:0] = ["sh", "-c", RESTART_LOOP, "sh"]
        if _get_container_name(pod) == "s3":
            pod.command += [f"-{part}.port.grpc={port}" for part, port in self._s3_ports.items()]
            pod.command += ["-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"]
        pod.env = self._get_environment(pod)
        pod.start()

    def _get_environment(self, pod):
        env = self._containers[_get_container_name(pod)].env
        env = env | (self._env if self._is_service(pod) else {})
        directories = [Path(sys.executable).parent, manifests.install_programs("seaweedfs")]
        directories += [binaries.find_mongod().parent, binaries.find_nats_server().parent]
        return {name: self._resolve_placeholders(value, pod) for name, value in env.items()} | {
            "PATH": os.pathsep.join([*map(str, directories), os.defpath]),
            "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
            "TMPDIR": str(pod.directory),
            "SEAWEEDFS_MASTER": f"{pod.address}:9333.{self._s3_ports['master']}",
            "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
            "DROLLERY_LISTEN_ADDRESS": f"{pod.address}:50051",
            "DROLLERY_SERVICE_ADDRESS": "dns://{}:{}/{{service}}:50051".format(
                *self._dns.server_address
            ),
        }

    def _resolve_placeholders(self, text, pod):
        """Substitute the pod's address and directory, and resolve the servers' host names."""
        text = self._resolve_mounts(text, pod)
        text = re.sub(r"0\.0\.0\.0|(?<==)127\.0\.0\.1", pod.address, text)
        text = text.replace("=/data", f"={pod.data}").replace("$(POD)", pod.name)
        return re.sub(
            r"(?<=[@/,])(mongodb|nats|s3)(-\d)?(\.\w+)?(?=:\d)",
            lambda host: self.pods[host[1] + (host[2] or "-0")].address,
            text,
        )

    def _resolve_mounts(self, text, pod):
        """Replace the paths of mounted secrets and configuration files with local ones."""
        container = self._containers[_get_container_name(pod)]
        paths = {path: self._directory / name for path, name in container.secret_mounts.items()}
        paths |= {path: pod.directory / path.lstrip("/") for path in container.files}
        for mounted, local in paths.items():
            text = re.sub(rf"(?<![\w/-]){re.escape(mounted)}(?![\w-])", str(local), text)
        return text


def _get_container_name(pod):
    return pod.name.rpartition("-")[0]
