"""Creates the work items of an import job. An item's `key` deduplicates it within the job."""

from drollery_catalog.domain.formats import oai
from drollery_catalog.domain.formats.record_builder import (
    ParseResult,
    compute_digest,
    get_preferred_text,
)
from drollery_catalog.http_client.ssrf_guard import parse_http_url
from drollery_core.errors import InvalidError
from drollery_core.stubs import imports_pb2 as pb


def get_display_url(plan: pb.ImportPlan) -> str:
    """Validate a plan that has a `url`, and return the URL without its credentials."""
    if plan.set and not plan.metadata_prefix:
        raise InvalidError("A `set` is for a harvest, which needs a `metadata_prefix` too.")
    return str(parse_http_url(plan.url).with_user(None))


def create_first_item(plan: pb.ImportPlan, harvest_round: int = 0) -> pb.ImportItem:
    url = oai.build_first_url(plan)
    key = compute_digest(f"{harvest_round} {url}".encode())
    return pb.ImportItem(kind=pb.ITEM_KIND_LIST, url=url, key=key, round=harvest_round)


def create_child_items(result: ParseResult, parent: pb.ImportItem) -> list[pb.ImportItem]:
    # Some repositories reuse one resumption token, so the key includes the last record.
    last_identifier = result.records[-1].identifier if result.records else ""
    for link in result.links:
        link.round = parent.round
        link.key = compute_digest(f"{parent.round} {link.url}{last_identifier}".encode())
    return result.links + [
        pb.ImportItem(
            kind=pb.ITEM_KIND_RECORD,
            key=compute_digest(f"{record.identifier} {record.error} ".encode() + record.original),
            label=record.title or record.identifier,
            record=record,
        )
        for record in result.records
    ]


def create_page_item(image: pb.RemoteImage, document_id: str) -> pb.ImportItem:
    return pb.ImportItem(
        kind=pb.ITEM_KIND_PAGE,
        key=compute_digest(document_id.encode() + image.SerializeToString()),
        label=get_page_label(image),
        url=image.service or image.url,
        document=document_id,
        image=image,
    )


def get_page_label(image: pb.RemoteImage) -> str:
    label = get_preferred_text(image.labels)
    return label if label.strip("- ") else str(image.position)
