"""The running product on each labelled set, through its API, beside the papers' methods.

python -m benchmarks.accuracy pages | likeness | tags | glyphs
"""

import json
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import report
from benchmarks.installations import open_empty_installation
from benchmarks.labelled import PICTURES, SETS
from drollery.evaluation import Metrics, glyph_metrics, glyphs, likeness, segmentation, tags
from drollery.evaluation.glyph_ground_truth import read_books
from drollery.evaluation.labels import read_labels
from drollery.evaluation.temporary_dataset import import_temporarily
from training.dataset import DATASETS


def score_pages() -> None:
    columns = []
    for options in ((), ("--no-models",)):
        with open_empty_installation(*options) as installation:
            columns.append(
                segmentation.evaluate(installation.admin, DATASETS / "pages/test", keep=True)
            )
    counts = "{{{0}_right}} / {{{0}_false}} / {{{0}_missed}}"
    lines = [
        ("Pictures, F1", "{pictures_f1:.3f}"),
        ("right / false / missed", counts.format("pictures")),
        ("Initials, F1", "{initials_f1:.3f}"),
        ("right / false / missed", counts.format("initials")),
        ("False pictures on pages without any", "{false_pictures_on_plain_pages} on {plain_pages}"),
        ("Ornaments, pixel IoU", "{ornaments_iou:.3f}"),
    ]
    rows = [(name, *map(template.format_map, columns)) for name, template in lines]
    report.print_table("", ["", "`learned`", "`classic`"], rows)
    for kind in ("pictures", "initials"):
        report.print_plot_point(
            "accuracy", f"Finding {kind}, F1", *(c[f"{kind}_f1"] for c in columns)
        )


def score_likeness() -> None:
    methods = {
        "`subject`": {},
        "`style` with warping": {"likeness": "style", "feedback_method": "warping"},
    }
    results = {}
    with open_empty_installation() as installation:
        for name in SETS:
            labelled = read_labels(PICTURES / name)
            files = {name: [item.file for item in labelled]}
            with import_temporarily(installation.admin, files, "pictures", keep=True) as dataset:
                items = {dataset.pages[item.file].pictures[0].id: item for item in labelled}
                results[name] = [
                    likeness.score_queries(
                        installation.admin, items, documents=dataset.document_ids, **fields
                    )
                    for fields in methods.values()
                ]
    measures = ("map", "feedback_map", "residual_map", "words_map")
    rows = [
        [f"`{name}`", method, *(report.format_metric(figures, measure) for measure in measures)]
        for name, method_results in results.items()
        for method, figures in zip(methods, method_results, strict=True)
    ]
    report.print_table("", ["Set", "Method", "MAP", "After feedback", "Residual", "Words"], rows)
    for name, method_results in results.items():
        report.print_plot_point(
            "accuracy", f"Likeness on {name}, MAP", *(f["map"] for f in method_results)
        )
        residuals = (figures["residual_map"] for figures in method_results)
        report.print_plot_point("accuracy", f"Feedback on {name}, residual MAP", *residuals)


def score_tags() -> None:
    with open_empty_installation() as installation:
        results = {
            method: tags.evaluate(installation.admin, PICTURES / "icons", False, method)
            for method in ("regression", "random-walk")
        }
    metric_names = ("precision", "recall", "calibration_error")
    rows = [
        [
            f"`{method}`",
            report.format_metric(f, "mean_ap"),
            report.format_metric(f, "f1"),
            *(f"{f[name]:.3f}" for name in metric_names),
        ]
        for method, f in results.items()
    ]
    report.print_table(
        "", ["Method", "Mean AP", "F1", "Precision", "Recall", "Calibration error"], rows
    )
    report.print_plot_point(
        "accuracy", "Suggesting tags, mean AP", *(f["mean_ap"] for f in results.values())
    )


def write_held_out_truth(directory: Path, temporary_directory: Path) -> Path:
    """Write a `truth.json` of the pages that the networks were not trained on."""
    truth = json.loads((directory / "truth.json").read_bytes())
    truth["pages"] = [
        page | {"file": str(directory / page["file"])} for page in truth["pages"][1::2]
    ]
    (temporary_directory / "truth.json").write_text(json.dumps(truth))
    return temporary_directory


def score_glyphs() -> None:
    def format_maps(figures: Metrics) -> str:
        values = (figures[f"map_{length}"] for length in glyph_metrics.PHRASE_LENGTHS)
        return " / ".join("none" if value is None else f"{value:.3f}" for value in values)

    rows, points, volumes = [], [], {}
    with (
        open_empty_installation() as installation,
        ExitStack() as stack,
        TemporaryDirectory() as temporary_directory,
    ):
        client = installation.admin
        for directory in sorted(path.parent for path in (DATASETS / "glyphs").glob("*/truth.json")):
            all_pages, held_out_pages = (
                glyphs.import_book(client, *read_books(item), True, stack)
                for item in (directory, write_held_out_truth(directory, Path(temporary_directory)))
            )
            all_figures, held_out_figures = (
                glyphs.score_search(client, item, item, {}) for item in (all_pages, held_out_pages)
            )
            chen = glyphs.score_search(
                client, all_pages, all_pages, {"descriptor": "chen", "tolerance": 10}
            )
            cut_f1 = report.format_with_held_out(
                glyphs.compute_cut_f1(client, all_pages),
                glyphs.compute_cut_f1(client, held_out_pages),
            )
            precision_recall = f"{all_figures['precision_1']:.2f}, {all_figures['recall_1']:.2f}"
            rows.append(
                [
                    f"`{directory.name}`",
                    cut_f1,
                    format_maps(all_figures),
                    format_maps(held_out_figures),
                    precision_recall,
                    format_maps(chen),
                ]
            )
            points.append(
                (f"One glyph in {directory.name}, MAP", all_figures["map_1"], chen["map_1"])
            )
            volumes[directory.name] = all_pages
        sutras = [volume for name, volume in volumes.items() if "diamond" in name]
        across = [
            [
                f"`{one.book.name}`",
                f"`{other.book.name}`",
                format_maps(glyphs.score_search(client, one, other, {})),
            ]
            for one, other in (sutras, sutras[::-1])
        ]
    header = ["Book", "Cut, F1", "MAP", "MAP, held-out half", "Precision, recall", "`chen`, MAP"]
    report.print_table("", header, rows)
    report.print_table("From one Diamond Sutra to the other", ["Query", "Searched", "MAP"], across)
    for point in points:
        report.print_plot_point("accuracy", *point)


if __name__ == "__main__":
    parts = {"pages": score_pages, "likeness": score_likeness, "tags": score_tags}
    (parts | {"glyphs": score_glyphs})[sys.argv[1]]()
