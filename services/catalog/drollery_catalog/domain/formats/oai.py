"""Builds OAI-PMH request URLs, and parses the response envelope."""

from collections.abc import Callable

from drollery_catalog.domain.formats.record_builder import ParseResult, truncate_identifier
from drollery_catalog.domain.formats.xml_reader import (
    Element,
    find_all,
    find_text,
    get_attribute,
    get_content,
)
from drollery_catalog.http_client.ssrf_guard import parse_http_url
from drollery_core.errors import InvalidError
from drollery_core.stubs.imports_pb2 import ITEM_KIND_LIST, CatalogueRecord, ImportItem, ImportPlan

_ARGUMENTS = ("verb", "metadataPrefix", "set", "from", "until", "resumptionToken")


class ExpiredTokenError(InvalidError):
    pass


def build_first_url(plan: ImportPlan) -> str:
    """`from` is a date, because that is the only granularity that every repository supports."""
    if not plan.metadata_prefix:
        return plan.url
    arguments = {"metadataPrefix": plan.metadata_prefix, "set": plan.set, "from": plan.since[:10]}
    query = {name: value for name, value in arguments.items() if value}
    return str(parse_http_url(plan.url).update_query(verb="ListRecords", **query))


type MetadataParser = Callable[[Element], list[CatalogueRecord]]


def parse_response(response: Element, url: str, parse_metadata: MetadataParser) -> ParseResult:
    for error in find_all(response, "error"):
        code = get_attribute(error, "code")
        message = f"The repository answered {code}: {get_content(error)[:300]}"
        if code == "badResumptionToken":
            raise ExpiredTokenError(message)
        if code == "badVerb":
            raise InvalidError("This is an OAI-PMH repository. Name a format, such as oai_dc.")
        if code != "noRecordsMatch":
            raise InvalidError(message)
    elements = find_all(response, "ListRecords/record", "GetRecord/record")
    if not find_all(response, "error", "ListRecords", "GetRecord"):
        raise InvalidError("This OAI-PMH reply holds no records. Name a format, such as oai_dc.")
    result = ParseResult(
        [_parse_record(element, parse_metadata) for element in elements],
        response_date=find_text(response, "responseDate"),
    )
    if url and (token := find_text(response, "ListRecords/resumptionToken")):
        base = parse_http_url(url).without_query_params(*_ARGUMENTS)
        next_url = base.update_query(verb="ListRecords", resumptionToken=token)
        result.links.append(ImportItem(kind=ITEM_KIND_LIST, url=str(next_url)))
    return result


def _parse_record(element: Element, parse_metadata: MetadataParser) -> CatalogueRecord:
    identifier = truncate_identifier(find_text(element, "header/identifier"))
    if any(get_attribute(header, "status") == "deleted" for header in find_all(element, "header")):
        return CatalogueRecord(identifier=identifier, deleted=True)
    records = [
        record for metadata in find_all(element, "metadata") for record in parse_metadata(metadata)
    ]
    record = records[0] if records else CatalogueRecord(error="Drollery does not read its format.")
    record.identifier = identifier
    return record
