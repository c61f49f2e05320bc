"""The build hook: compiles the protos, then the web app. Neither output is committed."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
STUBS = ROOT / "core/drollery_core/stubs"
WEB = ROOT / "gateway/web"
LOCK_FILE = WEB / "package-lock.json"
NODE_VERSION = 26
SWAGGER_UI_FILES = (
    "swagger-ui.css",
    "swagger-ui-bundle.js",
    "swagger-ui-bundle.js.LICENSE.txt",
    "LICENSE",
    "NOTICE",
)


class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path[:0] = [str(ROOT / directory) for directory in ("cli", "core", "gateway")]
        compile_protos()
        build_web_app()


def compile_protos() -> None:
    protos = [str(path.relative_to(ROOT)) for path in ROOT.glob("protos/drollery/v1/*.proto")]
    shutil.rmtree(STUBS, ignore_errors=True)
    STUBS.mkdir()
    outputs = [f"--{plugin}_out={STUBS}" for plugin in ("python", "grpc_python")]
    outputs += [f"--{plugin}_out=quiet:{STUBS}" for plugin in ("mypy", "mypy_grpc")]
    outputs += [f"--descriptor_set_out={STUBS / 'protos.binpb'}", "--include_source_info"]
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-Iprotos", *outputs, *protos]
    subprocess.run(
        protoc, cwd=ROOT, env=build_env_with_path(Path(sys.executable).parent), check=True
    )
    # protoc names modules after the protos' directory, but `drollery` is the CLI's package.
    for stub in STUBS.glob("drollery/v1/*"):
        code = stub.read_text().replace("from drollery.v1 ", "from drollery_core.stubs ")
        # `create_server` calls a servicer with the authenticated caller in place of the context.
        if "context: _ServicerContext" in code:
            code = code.replace("context: _ServicerContext", "caller: _Caller, /")
            code += "from drollery_core.stubs.api_pb2 import Caller as _Caller\n"
        (STUBS / stub.name).write_text(code)
    shutil.rmtree(STUBS / "drollery")
    (STUBS / "__init__.py").touch()


def build_web_app() -> None:
    from drollery.launcher import conda
    from drollery_core.proto.reflection import list_rpc_methods
    from drollery_gateway.http import openapi

    (WEB / "generated").mkdir(exist_ok=True)
    (WEB / "generated/openapi.json").write_text(json.dumps(openapi.build_document()))
    routes = {
        method.name: {"verb": route.verb, "path": route.path, "downloads": method.is_download}
        for method in list_rpc_methods()
        if (route := method.route)
    }
    (WEB / "generated/routes.json").write_text(json.dumps(routes))
    env = (
        None
        if _has_recent_node()
        else build_env_with_path(conda.install_package("nodejs", str(NODE_VERSION)))
    )
    installed_lock = WEB / "node_modules/.package-lock.json"
    if not installed_lock.exists() or installed_lock.stat().st_mtime < LOCK_FILE.stat().st_mtime:
        install = ["npm", "ci", "--omit=dev", "--ignore-scripts", "--no-audit"]
        subprocess.run(install, cwd=WEB, env=env, check=True)
    subprocess.run(["npm", "run", "build"], cwd=WEB, env=env, check=True)
    copy_swagger_ui()


def copy_swagger_ui() -> None:
    """Call this after Vite's build, which empties the static directory."""
    output_directory = ROOT / "gateway/drollery_gateway/static/swagger-ui"
    output_directory.mkdir(exist_ok=True)
    for name in SWAGGER_UI_FILES:
        shutil.copy(WEB / "node_modules/swagger-ui-dist" / name, output_directory)


def _has_recent_node() -> bool:
    if not (shutil.which("node") and shutil.which("npm")):
        return False
    version = subprocess.check_output(["node", "--version"], text=True)
    return int(version.lstrip("v").partition(".")[0]) >= NODE_VERSION


def build_env_with_path(directory: Path) -> dict[str, str]:
    return os.environ | {"PATH": f"{directory}{os.pathsep}{os.environ['PATH']}"}
