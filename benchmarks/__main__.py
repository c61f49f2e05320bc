"""Runs the benchmarks, and writes their tables and plots into the docs.

`uv run --all-groups python -m benchmarks [NAME...]`. A benchmark's output replaces the text between
`<!-- benchmark NAME -->` and `<!-- end -->`.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from benchmarks import plots, report
from training.dataset import DATASETS

DOCS_DIRECTORY = Path(__file__).parents[1] / "docs"
BENCHMARKS = {
    "pages": ["accuracy", "pages"],
    "retraining": ["retraining"],
    "likeness": ["accuracy", "likeness"],
    "tags": ["accuracy", "tags"],
    "glyphs": ["accuracy", "glyphs"],
    "distractors": ["search", "100000", "--parts", "accuracy"],
    "likeness-baselines": ["likeness_baselines"],
    "tag-baselines": ["tag_baselines"],
    "feedback-methods": ["feedback_methods"],
    "copies": ["reprints"],
    "copy-confidence": ["copy_confidence"],
    "text-confidence": ["text_confidence"],
    "propagation": ["tag_propagation"],
    "segmentation-speed": ["segmentation_speed"],
    "import": ["import_speed", DATASETS / "pages/test/images"],
    "tiles": ["tiles", DATASETS / "pages/full-size"],
    "subject-index": ["search", "100000", "1000000", "--parts", "index"],
    "search-calls": ["search", "100000", "1000000", "--parts", "node"],
    "glyph-speed": ["glyph_speed"],
    "one-machine": ["one_machine", DATASETS / "pages/test/images"],
    "commands": ["commands"],
    "operations": ["operations"],
    "web": ["web"],
    "visitors": ["visitors"],
    "faults": ["faults"],
}


def replace_results(name: str, markdown: str) -> None:
    block = re.compile(rf"(?<=<!-- benchmark {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    (page,) = (page for page in DOCS_DIRECTORY.glob("*.md") if block.search(page.read_text()))
    content = f"\n{markdown.strip()}\n\n{report.describe_machine()}\n\n"
    page.write_text(block.sub(lambda _: content, page.read_text(), count=1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names, failed = parser.parse_args().names or list(BENCHMARKS), []
    if unknown := set(names) - BENCHMARKS.keys():
        parser.error(f"there is no benchmark {min(unknown)!r}")
    for name in names:
        module, *arguments = BENCHMARKS[name]
        command = [sys.executable, "-m", f"benchmarks.{module}", *arguments]
        result = subprocess.run(
            command, stdout=subprocess.PIPE, text=True, cwd=DOCS_DIRECTORY.parent
        )
        print(f"## {name}\n{result.stdout}", flush=True)
        if result.returncode:
            failed.append(name)
        else:
            replace_results(name, result.stdout)
    plots.draw_plots(DOCS_DIRECTORY)
    if failed:
        print(
            f"These benchmarks failed; their tables are unchanged: {', '.join(failed)}.",
            file=sys.stderr,
        )
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
