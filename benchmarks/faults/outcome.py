"""A museum's final state, with names instead of ids, so that two runs can be compared."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from hashlib import sha256

from benchmarks.faults.retrying_client import Json, RetryingClient
from tests.installation import wait_until

HITS = 20

type Outcome = dict[int, dict[str, object]]
"""The facts of each round, by round number. They do not depend on later rounds."""


def read_outcome(curator: RetryingClient) -> Outcome:
    assert not curator.list_all("/parked", "work"), "work was parked"
    facts = defaultdict(partial(defaultdict, list))
    names, documents = {}, []
    for document in sorted(curator.list_all("/documents", "documents"), key=_parse_round_number):
        pages = curator.list_pages(document["id"])
        documents.append((document, pages))
        for page in pages:
            names[page["id"]] = f"{document['title']}/{page['label']}"
            names |= {p["id"]: f"{names[page['id']]} {_format_box(p)}" for p in page["pictures"]}

    for document, pages in documents:
        number, title = _parse_round_number(document), document["title"]
        document_ids = [
            other["id"] for other, _ in documents if _parse_round_number(other) <= number
        ]
        values = {
            "pages": [page["label"] for page in pages],
            "corrections": document["learning"]["corrections"],
            "navigator": _read_tags(curator, "/navigator", "pictures", documents=document["id"]),
        }
        for page in pages:
            values |= _read_page(curator, page, names)
        query = next(picture for page in pages for picture in page["pictures"])["id"]
        for likeness in ("style", "colour"):
            request = {"picture": query, "likeness": likeness, "documents": document_ids}
            values[likeness] = _wait_for_agreement(
                partial(_search_pictures, curator, names, request)
            )
        if document["writing"] == "horizontal-lr":
            values["phrase"] = _wait_for_agreement(
                partial(_search_glyphs, curator, names, pages[0])
            )
        for key, value in values.items():
            facts[number][f"{title}: {key}"].append(value)

    for change in curator.list_all("/changes", "changes"):
        (tag,) = change["tags"]
        targets = sorted(
            names.get(target_id, "") for target_id in change["pictures"] + change["pages"]
        )
        history = facts[int(tag.split()[0])][f"{tag}: history"]
        history.append((change["action"], change["undone"], targets))
        history.sort()
    return facts


def list_differences(outcome: Outcome, expected: Outcome) -> list[str]:
    return [
        f"{key} is {facts.get(key)}, and not {expected[number].get(key)}"
        for number, facts in outcome.items()
        for key in sorted(facts.keys() | expected[number].keys())
        if facts.get(key) != expected[number].get(key)
    ]


def _read_page(curator: RetryingClient, page: Json, names: dict[str, str]) -> Json:
    label = page["label"]
    image = curator.http.get(f"{page['image']}/full/max/0/default.jpg").raise_for_status()
    glyphs = curator.get(f"/pages/{page['id']}/glyphs")["glyphs"]
    return {
        f"{label} state": page["state"],
        f"{label} image": sha256(image.content).hexdigest(),
        f"{label} rejected": [_format_box(region) for region in page["rejected"]],
        f"{label} glyphs": [_format_box(glyph) for glyph in glyphs],
        f"{label} tags": _read_tags(curator, f"/pages/{page['id']}/tags", "name"),
        f"{label} pictures": [
            (
                names[picture["id"]],
                picture["kind"],
                picture["confirmed"],
                _read_tags(curator, f"/pictures/{picture['id']}/tags", "name"),
            )
            for picture in page["pictures"]
        ],
    }


def _read_tags(curator: RetryingClient, path: str, field: str, **query: str) -> object:
    def fetch() -> object:
        return sorted((tag["name"], tag[field]) for tag in curator.get(path, **query)["tags"])

    return _wait_for_agreement(fetch)


def _search_pictures(curator: RetryingClient, names: dict[str, str], query: Json) -> object:
    hits = curator.post_query("/search", **query, limit=HITS)["hits"]
    return [names[hit["picture"]["id"]] for hit in hits]


def _search_glyphs(curator: RetryingClient, names: dict[str, str], page: Json) -> object:
    boxes = [glyph["box"] for glyph in curator.get(f"/pages/{page['id']}/glyphs")["glyphs"][5:6]]
    query = {"page": page["id"], "boxes": boxes, "documents": [page["document"]], "limit": HITS}
    hits = curator.post_query("/glyphs/search", **query, tolerance=10)["hits"]
    assert hits
    return [[(names[glyph["page"]], _format_box(glyph)) for glyph in hit["glyphs"]] for hit in hits]


def _wait_for_agreement(fetch: Callable[[], object]) -> object:
    """Return the result once all four gateway and replica pairs agree: one may lag briefly."""

    def fetch_if_consistent() -> list[object]:
        results = [fetch() for _ in range(4)]
        return results if results.count(results[0]) == len(results) else []

    return wait_until(fetch_if_consistent, 30)[0]


def _parse_round_number(document: Json) -> int:
    return int(document["title"].split()[0])


def _format_box(region: Json) -> str:
    return "{x},{y},{width},{height}".format(**region["box"])
