"""Reads a dataset's labels.csv, whose columns are `file`, `label` and, optionally, `group`."""

from dataclasses import dataclass
from pathlib import Path

from drollery.file_errors import translate_file_errors
from drollery_core.errors import InvalidError
from drollery_core.text.csv_reader import read_table
from drollery_core.text.normalization import build_comparison_key


@dataclass(frozen=True)
class LabelledPicture:
    """Pictures of one `group` come from the same work, and are never scored against each other."""

    file: Path
    label: str
    group: str


def read_labels(directory: Path) -> list[LabelledPicture]:
    path = directory / "labels.csv"
    pictures: dict[Path, LabelledPicture] = {}
    for line, row in _read_rows(path):
        if not (row["file"] and row["label"]):
            raise InvalidError(f"{path}, line {line}: a row needs both a file and a label.")
        file, label = directory / row["file"].replace("\\", "/"), build_comparison_key(row["label"])
        picture = LabelledPicture(file, label, row.get("group") or row["file"])
        if pictures.setdefault(file, picture) != picture:
            raise InvalidError(f"{path}, line {line}: {row['file']} already has other labels.")
    if not pictures:
        raise InvalidError(f"{path} lists no pictures.")
    return list(pictures.values())


def _read_rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    with translate_file_errors(path):
        content = path.read_bytes()
    try:
        table = read_table(
            content, lambda row: {"file", "label"} <= {*map(build_comparison_key, row)}
        )
    except InvalidError as error:
        raise InvalidError(f"{path}: {error}") from error
    if not table:
        raise InvalidError(f"{path} needs a header that names the columns `file` and `label`.")
    names = list(map(build_comparison_key, table.headings))
    return [(row.line, dict(zip(names, row.cells, strict=True))) for row in table.rows]
