"""Writes the harder reprints as a labelled set, and scores the `copy` likeness on it.

    uv run python -m benchmarks.reprints [DIRECTORY] [--seed N]

One print of each pair is cropped, mirrored, recoloured and laid on tiles. The other sets are mixed
in, each picture with a label of its own, so only the prints are queries with a right answer.
`truth.csv` gives the part of the print that each panel shows.
"""

import argparse
import csv
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks import report
from benchmarks.labelled import PICTURES, LabelledSet, load_extractor
from drollery_core.imaging.boxes import compute_iou
from drollery_core.numerics import patch_alignment
from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_core.storage.model_download import download_weights
from drollery_features.extractors.patches import PatchExtractor, mirror_to_grey
from drollery_features.networks.dinov2 import Dinov2
from drollery_search.indexes.subject import SubjectIndex
from training.dataset import read_image

DISTRACTOR_SETS = ("crests", "motifs", "icons")
SHORTLIST_LENGTHS = (25, 50, patch_alignment.CANDIDATE_COUNT)


def create_tile_panel(
    picture: ImageArray, random: np.random.Generator
) -> tuple[ImageArray, FloatArray]:
    """Return the print on tiles, and the fractional x, y, width and height of the part shown."""
    size = random.uniform(0.6, 0.85, 2)
    corner = random.uniform(0, 1 - size)
    (left, top), (expected, bottom) = (
        np.array([corner, corner + size]) * picture.shape[1::-1]
    ).astype(int)
    tone = picture[top:bottom, left:expected][:, ::-1].mean(axis=2, keepdims=True) / 255
    ink, glaze = random.uniform(0, 150, 3), random.uniform(190, 255, 3)
    painted = ink + (glaze - ink) * tone ** random.uniform(0.7, 1.4)
    return _draw_tiles(painted, random), np.concatenate([corner, size])


def _draw_tiles(painted: FloatArray, random: np.random.Generator) -> ImageArray:
    """Overlay five to nine tiles across, each with its own shade, separated by grout lines."""
    side = painted.shape[1] // random.integers(5, 10)
    y, x = np.indices(painted.shape[:2]) + random.integers(side, size=(2, 1, 1))
    shades = random.uniform(0.85, 1.05, (y.max() // side + 1, x.max() // side + 1, 1))
    tiles = painted * shades[y // side, x // side]
    tiles[(y % side < 2) | (x % side < 2)] = random.uniform(60, 200)
    return tiles.clip(0, 255).astype(np.uint8)


def write_set(directory: Path, seed: int) -> None:
    random = np.random.default_rng(seed)
    (directory / "images").mkdir(parents=True, exist_ok=True)
    prints = LabelledSet.read(PICTURES / "reprints")
    labels, truth = [], []
    for number, pair in enumerate(np.argwhere(np.triu(prints.same_label, 1))):
        original, altered = (prints.files[row] for row in random.permutation(pair))
        pixels, box = create_tile_panel(read_image(altered), random)
        first, second = (f"images/cut_{number:02}_{part}.jpg" for part in ("print", "panel"))
        shutil.copyfile(original, directory / first)
        cv2.imwrite(str(directory / second), pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])
        labels += [(file, f"cut_{number:02}", file) for file in (first, second)]
        truth.append((second, *box.round(4)))
    for name in DISTRACTOR_SETS:
        for source in LabelledSet.read(PICTURES / name).files:
            file = f"images/{name}_{source.name}"
            shutil.copyfile(source, directory / file)
            labels.append((file, file, file))
    _write_table(directory / "labels.csv", [("file", "label", "group"), *labels])
    _write_table(directory / "truth.csv", [("file", "x", "y", "width", "height"), *truth])


def _write_table(path: Path, rows: Sequence[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows(rows)


def score_set(directory: Path) -> None:
    """Print each metric for all queries, and in brackets for the held-out half of the pairs."""
    labelled, subject = LabelledSet.read(directory), load_extractor("subject")
    copy = PatchExtractor(Dinov2(download_weights().dinov2))
    stored = cache(lambda row: copy.extract(read_image(labelled.files[row])))
    index = SubjectIndex()
    index.add(labelled.compute_descriptors("subject"))
    with (directory / "truth.csv").open(encoding="utf-8", newline="") as table:
        truth = {directory / file: box for file, *box in csv.reader(table)}
    outcomes = []
    pairs = np.argwhere(labelled.same_label & labelled.different_group)
    for query, expected in pairs:
        picture = read_image(labelled.files[query])
        views, allowed = copy.extract_views(picture), labelled.different_group[query]
        hits = [
            index.search_ranked(subject.extract(side), max(SHORTLIST_LENGTHS), allowed)[0]
            for side in (picture, mirror_to_grey(picture))
        ]
        alignments = {
            row: patch_alignment.align_patches(views, stored(row)) for row in np.unique(hits)
        }
        scores = {row: alignment.score if alignment else 0 for row, alignment in alignments.items()}
        outcome = {"subject alone, right first": hits[0][0] == expected}
        for length in SHORTLIST_LENGTHS:
            shortlist = np.unique([rows[:length] for rows in hits])
            outcome[f"{length} each way, on the shortlist"] = expected in shortlist
            outcome[f"{length} each way, right first"] = max(shortlist, key=scores.get) == expected
        is_panel = labelled.files[query] in truth
        box = truth[labelled.files[query if is_panel else expected]]
        outcomes.append(
            outcome
            | _score_alignment(
                patch_alignment.align_patches(views, stored(expected)), box, is_panel
            )
        )
    held_out = ~labelled.tuning[pairs[:, 0]]
    columns = {name: np.array([outcome[name] for outcome in outcomes]) for name in outcomes[0]}
    rows = [
        [name, report.format_with_held_out(c.mean(), c[held_out].mean())]
        for name, c in columns.items()
    ]
    report.print_table("", ["Measure", "Share"], rows)


def _score_alignment(
    alignment: patch_alignment.Alignment | None, box: list[str], is_panel: bool
) -> dict[str, float]:
    overlap = 0.0
    if alignment:
        both = np.array([box, alignment.hit_box if is_panel else alignment.query_box], float)
        overlap = compute_iou(*(tuple(row) for row in np.rint(1000 * both).astype(int)))
    return {
        "seen to be mirrored": bool(alignment and alignment.mirrored),
        "IoU of the box": overlap,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "directory", type=Path, nargs="?", help="keep the set here, and do not score it"
    )
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.directory:
        write_set(arguments.directory, arguments.seed)
        return
    with TemporaryDirectory() as directory:
        write_set(Path(directory), arguments.seed)
        score_set(Path(directory))


if __name__ == "__main__":
    main()
