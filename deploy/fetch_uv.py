"""Installs uv into the directory given. It needs only Python: Debian's comes without pip."""

import hashlib
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

UV = "uv==0.14.1"
PIP = (
    "https://files.pythonhosted.org/packages/44/3c/"
    "d717024885424591d5376220b5e836c2d5293ce2011523c9de23ff7bf068/pip-25.3-py3-none-any.whl"
)
PIP_SHA256 = "9655943313a94722b7774661c21049070f6bbb0a1516bf02f7c8d5d9201514cd"

with urlopen(PIP, timeout=120) as response, TemporaryDirectory() as directory:
    wheel = Path(directory, "pip.whl")
    wheel.write_bytes(response.read())
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != PIP_SHA256:
        sys.exit("The download of pip is damaged. Try again, or install uv yourself.")
    options = ["--quiet", "--disable-pip-version-check", "--root-user-action=ignore"]
    install = [sys.executable, str(wheel / "pip"), "install", *options, "--target", sys.argv[1], UV]
    sys.exit(subprocess.call(install))
