"""Dumps the database at one point in time to a BSON file per collection, and restores it.

MongoDB keeps a snapshot for only five minutes. So the collections are copied without one, and
only the rows that changed during the copy are read again, from a single snapshot.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import batched, chain
from pathlib import Path
from typing import Any

from bson import CodecOptions, decode_file_iter
from bson.errors import InvalidBSON
from bson.raw_bson import RawBSONDocument
from pymongo import MongoClient
from pymongo.database import Database
from pymongo.read_concern import ReadConcern

from drollery_core.errors import ConflictError
from drollery_core.storage.mongo import FORMAT_COLLECTION, RESTORE_IN_PROGRESS

type RawDatabase = Database[RawBSONDocument]
BATCH_SIZE = 500
_RAW_CODEC = CodecOptions(RawBSONDocument)


def create_client(url: str) -> MongoClient[RawBSONDocument]:
    return MongoClient(url, document_class=RawBSONDocument, w="majority")


def has_data(database: RawDatabase) -> bool:
    """The rows of an unfinished restore do not count as data."""
    return bool(database[FORMAT_COLLECTION].find_one({"version": {"$ne": RESTORE_IN_PROGRESS}}))


def dump_database(database: RawDatabase, directory: Path) -> None:
    database = database.with_options(read_concern=ReadConcern("majority"))
    start_time = _get_cluster_time(database)
    for name in filter(_is_backed_up, database.list_collection_names()):
        _write_rows(directory / f"{name}.bson", database[name].find())
    for name, changed_rows in _read_changed_rows(start_time, database).items():
        path, temporary_path = directory / f"{name}.bson", directory / "temporary"
        path.touch()
        unchanged = (row for row in _read_rows(path) if row["_id"] not in changed_rows)
        _write_rows(temporary_path, chain(unchanged, filter(None, changed_rows.values())))
        temporary_path.replace(path)


def restore_database(database: RawDatabase, directory: Path) -> None:
    """Replace all data. Services refuse to open the database until the restore has finished."""
    format_collection = database[FORMAT_COLLECTION]
    update = {"$set": {"version": RESTORE_IN_PROGRESS}}
    format_collection.update_one({"_id": "drollery"}, update, upsert=True)
    for name in set(database.list_collection_names()) - {FORMAT_COLLECTION}:
        database.drop_collection(name)
    for path in directory.glob("*.bson"):
        if path.stem != FORMAT_COLLECTION:
            for batch in batched(_read_rows(path), BATCH_SIZE, strict=False):
                database[path.stem].insert_many(batch)
    format_row = next(_read_rows(directory / f"{FORMAT_COLLECTION}.bson"))
    format_collection.replace_one({"_id": "drollery"}, format_row)


def read_format(dump_directory: Path) -> int:
    """Return the format of the dumped data, which may be earlier than this release's."""
    versions = [
        int(row["version"]) for row in _read_rows(dump_directory / f"{FORMAT_COLLECTION}.bson")
    ]
    if versions in ([], [RESTORE_IN_PROGRESS]):
        raise ConflictError("A restore began during the backup, so no backup was saved.")
    return versions[0]


def read_scan_names(dump_directory: Path) -> set[str]:
    """Return the names of the originals and pyramids that the dumped pages refer to."""
    pages = (row for path in dump_directory.glob("library.*pages.bson") for row in _read_rows(path))
    return {name for page in pages for key in ("original", "pyramid") if (name := page.get(key))}


def read_museum_ids(dump_directory: Path) -> set[str]:
    """Return the ids, which identify the installation, or none if their file is unreadable."""
    try:
        return {row["_id"] for row in _read_rows(dump_directory / "gateway.museums.bson")}
    except OSError, InvalidBSON, KeyError:
        return set()


def _is_backed_up(name: str) -> bool:
    """The search replicas' snapshots are excluded, because they are large and can be rebuilt."""
    return not name.endswith(".snapshots")


def _get_cluster_time(database: RawDatabase) -> Any:
    """Return the time of the latest majority-committed write, which survives a failover."""
    reply = database.command("find", FORMAT_COLLECTION, readConcern={"level": "snapshot"})
    return reply["cursor"]["atClusterTime"]


def _read_changed_rows(
    start_time: Any, database: RawDatabase
) -> dict[str, dict[Any, RawBSONDocument | None]]:
    """Return the current version of each changed row (None if deleted), by collection and id."""
    end_time = _get_cluster_time(database)
    changed: dict[str, dict[Any, RawBSONDocument | None]] = defaultdict(dict)
    pipeline = [{"$project": {"ns": 1, "documentKey": 1, "clusterTime": 1}}]
    with database.watch(
        pipeline, start_at_operation_time=start_time, max_await_time_ms=100
    ) as changes:
        while (change := changes.try_next()) and change["clusterTime"] <= end_time:
            if "documentKey" in change and _is_backed_up(name := change["ns"]["coll"]):
                changed[name][change["documentKey"]["_id"]] = None
    read_concern = {"level": "snapshot", "atClusterTime": end_time}
    for name, rows in changed.items():
        for ids in batched(list(rows), BATCH_SIZE, strict=False):
            id_filter = {"_id": {"$in": list(ids)}}
            cursor = database.cursor_command(
                "find", name, filter=id_filter, readConcern=read_concern, codec_options=_RAW_CODEC
            )
            rows.update((row["_id"], row) for row in cursor)
    return changed


def _write_rows(path: Path, rows: Iterable[RawBSONDocument]) -> None:
    with path.open("wb") as file:
        file.writelines(row.raw for row in rows)


def _read_rows(path: Path) -> Iterator[RawBSONDocument]:
    with path.open("rb") as file:
        yield from decode_file_iter(file, _RAW_CODEC)
