"""Tiles a second for a viewer's requests, beside Debian's `iipimage-server`.

    apt-get install iipimage-server nginx-light wrk
    python -m benchmarks.tiles ../shared/data/pages/full-size

Both servers are asked for every 512 px tile of every level, those at the edges too, in one
shuffled order. Drollery's pages are private and each request bears a curator's token. IIPImage
runs one process a core behind nginx, on tiled JPEG pyramids of the same quality. Neither side
keeps responses, and both read files that the kernel has cached.
"""

import argparse
import io
import os
import random
import re
import statistics
import subprocess
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil
import pyvips
from PIL import Image

from benchmarks import report
from drollery.launcher import ports
from drollery_core.imaging.pyramid_layout import JPEG_QUALITY, TILE_SIZE
from tests.images import iterate_viewer_tiles
from tests.installation import Installation, wait_until

IIPSRV = "/usr/lib/iipimage-server/iipsrv.fcgi"
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off; client_body_temp_path .; fastcgi_temp_path .;
  proxy_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  upstream iip {{ least_conn; {servers} }}
  server {{
    listen 127.0.0.1:{port}; keepalive_requests 1000000;
    location / {{
      fastcgi_pass iip; fastcgi_buffers 64 16k; fastcgi_param QUERY_STRING IIIF=$uri;
      fastcgi_param HTTP_HOST $http_host; fastcgi_param REQUEST_URI $request_uri;
    }}
  }}
}}
"""
WRK = """
local requests, turn = {{}}, 0
function init()
  for path in io.lines("{paths}") do table.insert(requests, wrk.format("GET", path)) end
end
function request() turn = turn % #requests + 1; return requests[turn] end
"""


@dataclass
class Server:
    url: str
    paths: list[str]
    processes: list[psutil.Process]
    token: str = ""

    def get_cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes)


def list_tile_paths(http: httpx.Client, service: str, size: str) -> list[str]:
    info = http.get(f"{service}/info.json").json()
    (tiles,) = info["tiles"]
    assert tiles["width"] == TILE_SIZE
    paths = []
    for region, sides in iterate_viewer_tiles(
        info["width"], info["height"], TILE_SIZE, tiles["scaleFactors"]
    ):
        paths.append(f"{service}/{','.join(map(str, region))}/{size.format(*sides)}/0/default.jpg")
        width = Image.open(io.BytesIO(http.get(paths[-1]).content)).width
        assert abs(width - sides[0]) <= 1, (paths[-1], width)  # IIPImage rounds down.
    return paths


def start_drollery(scans: list[Path], directory: Path, stack: ExitStack) -> Server:
    installation = stack.enter_context(Installation(directory / "data", "--no-models"))
    curator = installation.create_member()
    _, pages = curator.import_files({scan.name: scan.read_bytes() for scan in scans})
    paths = [
        p for page in pages for p in list_tile_paths(curator.http, f"/iiif/3/{page.id}", "{},{}")
    ]
    token = curator.http.headers["Authorization"]
    processes = psutil.Process(installation.process.pid).children()
    return Server(installation.url, paths, processes, token)


def start_iipimage(scans: list[Path], directory: Path, stack: ExitStack) -> Server:
    def start_process(*command: str | Path, **env: str) -> psutil.Process:
        process = subprocess.Popen(command, env=os.environ | env, cwd=directory)
        stack.callback(process.wait)
        stack.callback(process.terminate)
        return psutil.Process(process.pid)

    tiling = {"tile": True, "tile_width": TILE_SIZE, "tile_height": TILE_SIZE, "pyramid": True}
    for number, scan in enumerate(scans):
        image = pyvips.Image.new_from_file(scan)
        image.tiffsave(directory / f"{number}.tif", compression="jpeg", Q=JPEG_QUALITY, **tiling)
    settings = {"MAX_IMAGE_CACHE_SIZE": "0", "JPEG_QUALITY": str(JPEG_QUALITY), "VERBOSITY": "0"}
    settings |= {"FILESYSTEM_PREFIX": str(directory), "OMP_NUM_THREADS": "1"}
    sockets = [directory / f"{core}.socket" for core in range(os.cpu_count())]
    processes = [start_process(IIPSRV, "--bind", socket, **settings) for socket in sockets]
    port, servers = (
        ports.check_port(ports.LOOPBACK, 0),
        "".join(f"server unix:{s};" for s in sockets),
    )
    (directory / "nginx.conf").write_text(NGINX.format(port=port, servers=servers))
    processes.append(
        start_process("/usr/sbin/nginx", "-p", directory, "-c", "nginx.conf", "-e", "stderr")
    )
    wait_until(lambda: processes[-1].net_connections() and all(map(Path.exists, sockets)), 10)
    url = f"http://{ports.LOOPBACK}:{port}"
    with httpx.Client(base_url=url, trust_env=False) as http:
        # It speaks version 2 of the Image API, in which a viewer gives only the width.
        paths = [p for n in range(len(scans)) for p in list_tile_paths(http, f"/{n}.tif", "{},")]
    return Server(url, paths, processes)


def run_load_test(server: Server, directory: Path, seconds: int) -> tuple[float, float]:
    """Return the replies per second, and the server's CPU milliseconds per reply."""
    random.Random(0).shuffle(server.paths)
    (directory / "paths").write_text("\n".join(server.paths))
    (directory / "wrk.lua").write_text(WRK.format(paths=directory / "paths"))
    options = ["-t1", "-c16", f"-d{seconds}s", "-s", directory / "wrk.lua"]
    options += ["-H", f"Authorization: {server.token}"] if server.token else []
    before = server.get_cpu_seconds()
    summary = subprocess.check_output(["wrk", *options, server.url], text=True)
    assert "Non-2xx" not in summary, summary
    replies = int(re.search(r"(\d+) requests in", summary)[1])
    rate = float(re.search(r"Requests/sec:\s+(\S+)", summary)[1])
    return rate, 1000 * (server.get_cpu_seconds() - before) / replies


def create_crop_requests(server: Server) -> Server:
    """Return the requests of a results grid: arbitrary regions at thumbnail size."""
    generator = random.Random(0)
    services = sorted({path.rsplit("/", 4)[0] for path in server.paths})
    boxes = [",".join(str(generator.randint(200, 1200)) for _ in range(4)) for _ in range(100)]
    paths = [f"{generator.choice(services)}/{box}/!200,200/0/default.jpg" for box in boxes]
    return Server(server.url, paths, server.processes, server.token)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scans", type=Path)
    parser.add_argument("--seconds", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    scans = sorted(arguments.scans.glob("*.jpg"))
    with TemporaryDirectory() as name, ExitStack() as stack:
        directory = Path(name)
        tiles = {
            "IIPImage": start_iipimage(scans, directory, stack),
            "Drollery": start_drollery(scans, directory, stack),
        }
        time.sleep(1)
        rows, rates = [], {}
        for kind, servers in (
            ("tiles", tiles),
            ("crops", {n: create_crop_requests(s) for n, s in tiles.items()}),
        ):
            rounds = [
                [run_load_test(server, directory, arguments.seconds) for server in servers.values()]
                for _ in range(arguments.rounds if kind == "tiles" else 1)
            ]
            medians = [
                [statistics.median(figures) for figures in zip(*runs, strict=True)]
                for runs in zip(*rounds, strict=True)
            ]
            for (server_name, server), (rate, cpu) in zip(servers.items(), medians, strict=True):
                rows.append(
                    [f"{len(server.paths)} {kind}", server_name, rate, rate / medians[0][0], cpu]
                )
            rates[kind] = [rate for rate, _ in medians]
    report.print_table(
        "", ["Requests", "Server", "A second", "Against IIPImage", "CPU ms each"], rows
    )
    for kind, (theirs, ours) in rates.items():
        report.print_plot_point("speed", f"{kind.title()}, against IIPImage", ours, theirs)


if __name__ == "__main__":
    main()
