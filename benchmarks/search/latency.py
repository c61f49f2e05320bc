"""Times a running installation: searches over gRPC and HTTP, feedback, and a second replica."""

import tempfile
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from time import perf_counter

import cv2
import faiss
import numpy as np
import psutil
from pyriemann.geometry.distance import distance_riemann

from benchmarks.report import measure_median_ms, measure_seconds, print_table
from benchmarks.search import data
from benchmarks.search.collection import Collection, format_document_id, format_picture_id
from benchmarks.search.peers import HIT_COUNT
from drollery_core.numerics import spd_geometry
from drollery_core.numerics.types import FloatArray
from drollery_core.stubs.api_pb2 import ROLE_ANONYMOUS, Caller
from drollery_core.stubs.library_pb2 import BatchGetPicturesRequest
from drollery_core.stubs.library_pb2_grpc import LibraryServiceStub
from drollery_core.stubs.records_pb2 import LIKENESS_STYLE, LIKENESS_SUBJECT, Details
from drollery_core.stubs.search_pb2 import FindCandidatesRequest, SearchRequest
from drollery_search.index_state import SearchIndexState
from drollery_search.indexes.picture_index import PictureIndex
from tests.installation import Installation, wait_until
from tests.search.replicas import ReplicaClient, read_service_settings, start_search_replica

QUERY_COUNT = 100
LIKENESSES = {"style": LIKENESS_STYLE, "subject": LIKENESS_SUBJECT}
FLAT = "`IndexFlatL2` of the tangent vectors, in process"


def measure_latencies(collection: Collection, state: SearchIndexState) -> dict[str, float]:
    """Return the latencies, in milliseconds."""
    size = collection.size
    rows = np.random.default_rng(3).integers(size, size=QUERY_COUNT).tolist()
    matrices = spd_geometry.as_matrices(np.vstack(list(data.generate_mixtures("style", size))))
    with collection.serve() as installation:
        replica = ReplicaClient(read_service_settings(installation))
        times = measure_median_ms(
            {
                FLAT: _build_flat_scan(matrices),
                **_list_steps(installation, state, size),
                **_list_searches(installation, replica),
            },
            rows,
        )
        times["pyRiemann's brute force, in process"] = _measure_brute_force(
            replica, matrices, rows[0]
        )
        for likeness in LIKENESSES:
            times |= _measure_feedback(installation, likeness, rows[:30])
        _measure_second_replica(installation, size)
    return times


def _search_replica(replica: ReplicaClient, row: int, **fields: object) -> list[str]:
    request = SearchRequest(picture=format_picture_id(row), limit=HIT_COUNT, **fields)
    reply = replica.call("Search", request, Caller(role=ROLE_ANONYMOUS))
    return [hit.picture.id for hit in reply.hits]


def _list_steps(
    installation: Installation, state: SearchIndexState, size: int
) -> dict[str, Callable]:
    """Return the steps of a search, to be timed separately."""
    library = ReplicaClient(read_service_settings(installation), "library", LibraryServiceStub)
    everything = np.ones(size, bool)

    def rank_hits(catalogue: PictureIndex, row: int) -> object:
        return catalogue.index.search_ranked(
            catalogue.get_descriptors([row])[0], HIT_COUNT + 1, everything
        )

    def check_hits(row: int) -> object:
        hits = map(format_picture_id, np.random.default_rng(row).integers(size, size=HIT_COUNT + 1))
        return library.call("BatchGetPictures", BatchGetPicturesRequest(pictures=hits))

    return {
        **{
            f"`{name}` in process": partial(rank_hits, state.picture_indexes[likeness])
            for name, likeness in LIKENESSES.items()
        },
        "The library's check of the hits, over gRPC": check_hits,
    }


def _list_searches(installation: Installation, replica: ReplicaClient) -> dict[str, Callable]:
    years = count(1100)
    searches: dict[str, Callable] = {}
    for name, likeness in LIKENESSES.items():
        search = partial(_search_replica, replica, likeness=likeness)
        searches |= {
            f"`{name}` over gRPC": search,
            f"`{name}` over HTTP": lambda row, name=name: installation.admin.request_json(
                "POST", "/search", picture=format_picture_id(row), likeness=name, limit=HIT_COUNT
            ),
            f"`{name}` over gRPC, in one document": lambda row, search=search: search(
                row, documents=[format_document_id(row)]
            ),
            f"`{name}` over gRPC, a new filter on place and date": lambda row, search=search: (
                search(row, details=Details(place="ghent", latest=next(years) + 200))
            ),
        }
    return searches


def _build_flat_scan(matrices: FloatArray) -> Callable[[int], object]:
    def compute_vectors() -> FloatArray:
        base = spd_geometry.compute_riemann_mean(matrices[:500])
        blocks = np.array_split(matrices, 1 + len(matrices) // data.BLOCK_SIZE)
        return np.vstack(
            [spd_geometry.compute_tangent_vectors(base, b) for b in blocks], dtype=np.float32
        )

    tangents = data.load_or_compute(f"tangents-{len(matrices)}", compute_vectors)
    index = faiss.IndexFlatL2(tangents.shape[1])
    index.add(tangents)
    return lambda row: index.search(tangents[row][None], HIT_COUNT + 1)


def _measure_brute_force(replica: ReplicaClient, matrices: FloatArray, row: int) -> float:
    """Also check that the product returns the same hits in the same order."""
    matrices = matrices.astype(np.float64)
    start = perf_counter()
    best = np.argsort(distance_riemann(matrices, matrices[row]))[1 : HIT_COUNT + 1]
    duration = perf_counter() - start
    assert _search_replica(replica, row, likeness=LIKENESS_STYLE) == [
        format_picture_id(hit) for hit in best
    ]
    return 1000 * duration


def _measure_feedback(
    installation: Installation, likeness: str, rows: list[int]
) -> dict[str, float]:
    """Each round judges ten new hits: five relevant, and five irrelevant."""
    request_json, rounds = installation.admin.request_json, []
    for row in rows:
        session = request_json(
            "POST", "/sessions", picture=format_picture_id(row), likeness=likeness, limit=50
        )
        path, judged, times = f"/sessions/{session['id']}/feedback", set(), []
        for _ in range(4):
            shown = [hit["picture"]["id"] for hit in session["hits"]]
            batch = [picture for picture in shown if picture not in judged][:10]
            judged.update(batch)
            start = perf_counter()
            session = request_json("POST", path, relevant=batch[::2], irrelevant=batch[1::2])
            times.append(1000 * (perf_counter() - start))
        rounds.append(times)
    first, *_, fourth = np.median(rounds, axis=0).tolist()
    search = partial(request_json, "POST", "/search", likeness=likeness, limit=50)
    return {
        **measure_median_ms(
            {
                f"`{likeness}` over HTTP, 50 hits": lambda row: search(
                    picture=format_picture_id(row)
                )
            },
            rows,
        ),
        f"`{likeness}` over HTTP, 50 hits, first round of feedback": first,
        f"`{likeness}` over HTTP, 50 hits, fourth round of feedback": fourth,
    }


def _measure_second_replica(installation: Installation, size: int) -> None:
    start = perf_counter()
    with (
        tempfile.TemporaryDirectory() as logs,
        start_search_replica(installation, Path(logs, "log")) as new,
    ):
        figures = [("Seconds from `drollery serve search` to ready", perf_counter() - start)]
        for row in range(50):
            for likeness in LIKENESSES.values():
                _search_replica(new, row, likeness=likeness)
        figures += _measure_delays(
            installation, [ReplicaClient(read_service_settings(installation)), new]
        )
        memory = psutil.Process(new.pid).memory_info()
        figures += [
            ("Bytes a picture, of the whole process", memory.rss / size),
            ("The same, without the libraries' code", (memory.rss - memory.shared) / size),
        ]
    print_table(f"A second replica, {size:,} pictures", ["Figure", "Value"], figures)


def _measure_delays(
    installation: Installation, replicas: list[ReplicaClient]
) -> list[tuple[str, float]]:
    """Time each change from its reply until both replicas have it, including inference."""
    admin = installation.admin
    document = admin.create_document("Changes", "pictures").id
    query = SearchRequest(picture=format_picture_id(0), documents=[document])

    def fetch_candidates(replica: ReplicaClient) -> tuple[list[str], bytes]:
        reply = replica.call("FindCandidates", FindCandidatesRequest(query=query))
        return list(reply.pictures), reply.descriptors

    def measure_delay(change: Callable[[str], object]) -> float:
        before = fetch_candidates(replicas[0])
        change("".join(before[0]))
        return measure_seconds(
            wait_until, lambda: all(fetch_candidates(replica) != before for replica in replicas)
        )

    pixels = np.random.default_rng(4).integers(256, size=(300, 300, 3), dtype=np.uint8)
    png = cv2.imencode(".png", pixels)[1].tobytes()
    box = {"x": 0, "y": 0, "width": 99, "height": 99}
    changes = {
        "new": lambda _: admin.add_pages(document, "new.png", png),
        "changed": lambda picture: admin.request_json("PATCH", f"/pictures/{picture}", box=box),
        "deleted": lambda picture: admin.request_json("DELETE", f"/pictures/{picture}"),
    }
    return [
        (f"Seconds until a {name} picture shows", measure_delay(c)) for name, c in changes.items()
    ]
