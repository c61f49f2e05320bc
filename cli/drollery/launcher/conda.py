"""Installs conda-forge packages into the user's cache. The build hook imports this module."""

import asyncio
import sys
from pathlib import Path

import platformdirs
from filelock import FileLock

CACHE = platformdirs.user_cache_path("drollery")


def install_package(package: str, version: str) -> Path:
    """Return the package's `bin` directory. `version` is a prefix, such as 7.0."""
    prefix = CACHE / f"{package}-{version}"
    marker = prefix / ".finished"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / f"{package}.lock"):
        if not marker.exists():
            asyncio.run(_install_spec(f"{package} {version}.*", prefix))
            marker.touch()
    return prefix / "bin"


async def _install_spec(spec: str, prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"], [spec], virtual_packages=rattler.VirtualPackage.detect()
    )
    print(f"Downloading {spec} from conda-forge.", file=sys.stderr)
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())
