from argparse import ArgumentParser, Namespace
from importlib import import_module

from drollery import options, output
from drollery.client_factory import create_client

TASK_OPTIONS = ("likeness", "method", "descriptor", "tolerance")


def register_command(commands: options.Commands) -> None:
    tasks = options.add_command(commands, "evaluate", run).add_subparsers(
        required=True, dest="task"
    )

    def add_task(name: str, module: str, summary: str) -> ArgumentParser:
        parser = options.add_client_command(tasks, name, run, summary)
        parser.set_defaults(module=module)
        parser.add_argument("directory", type=options.parse_existing_path, metavar="DIR")
        parser.add_argument("--keep", action="store_true", help="leave the dataset in the library")
        return parser

    add_task("pages", "segmentation", "Segmentation, on pages with COCO labels.")
    task = add_task("likeness", "likeness", "Search and feedback, on pictures in labels.csv.")
    task.add_argument("--likeness", help="subject (the default), style, colour or copy")
    task = add_task("tags", "tags", "Suggestions, on pictures in labels.csv; ; separates labels.")
    task.add_argument("--method", choices=["regression", "random-walk"], default="regression")
    task = add_task("glyphs", "glyphs", "Glyph cutting and search, on books with a truth.json.")
    task.add_argument("--descriptor", choices=["learned", "chen"], help="chen is the paper's")
    task.add_argument("--tolerance", type=int, choices=range(11), metavar="0..10")


def run(arguments: Namespace) -> int:
    """Score a running Drollery on a labelled dataset."""
    task = import_module(f"drollery.evaluation.{arguments.module}")
    task_options = {name: getattr(arguments, name) for name in TASK_OPTIONS if name in arguments}
    with create_client(arguments) as client:
        metrics = task.evaluate(client, arguments.directory, arguments.keep, **task_options)
    if arguments.json:
        output.print_json(metrics)
    else:
        rows = ((name.replace("_", " "), _format_metric(value)) for name, value in metrics.items())
        output.print_table(["Measure", "Value"], rows)
    return 0


def _format_metric(value: float | None) -> str:
    if value is None:
        return "none"
    return f"{value:.3f}" if isinstance(value, float) else str(value)
