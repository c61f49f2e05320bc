"""Parses LIDO, the museum object description format."""

import re
from collections.abc import Iterator

from drollery_catalog.domain.formats.record_builder import (
    create_details,
    create_entry_lines,
    create_images,
    resolve_url,
    strip_html,
)
from drollery_catalog.domain.formats.xml_reader import (
    Element,
    find_all,
    find_text,
    find_texts,
    find_wordings,
    get_attribute,
    get_content,
)
from drollery_core.stubs.imports_pb2 import CatalogueRecord
from drollery_core.stubs.records_pb2 import DOCUMENT_KIND_PICTURES, Entry

_PRODUCTION_EVENT = re.compile(
    r"produ|creat|herstell|entsteh|valmistus|vervaardig|tillverk|lido000(07|12)", re.IGNORECASE
)
_SIZE_PATTERNS = ("original|master", "large|high", "^$|medium|provided", "")
_NON_IMAGE_FORMAT = re.compile("json|xml|html|pdf|audio|video|mp[34]|3d", re.IGNORECASE)


def parse_record(lido: Element, url: str) -> CatalogueRecord:
    events = find_all(lido, "/eventSet/event")
    production_events = [
        e for e in events if _PRODUCTION_EVENT.search(" ".join(find_texts(e, "eventType")))
    ]
    event = production_events[0] if production_events else lido.makeelement("event")
    makers = [_get_actor_name(actor) for actor in find_all(event, "eventActor")]
    dates = find_texts(event, "eventDate/date/earliestDate", "eventDate/date/latestDate")
    rights = find_texts(
        lido, "/rightsResource/rightsType/conceptID", "/rightsResource/rightsType/term"
    )
    return CatalogueRecord(
        identifier=find_text(lido, "lidoRecID", "/recordID"),
        kind=DOCUMENT_KIND_PICTURES,
        details=create_details(
            *(dates or [find_text(event, "eventDate/displayDate")]),
            shelfmark=find_text(lido, "/repositorySet/workID"),
            maker="; ".join(dict.fromkeys(filter(None, makers))),
            place=find_text(event, "eventPlace/displayPlace", "eventPlace//appellationValue"),
            medium=find_text(event, "/displayMaterialsTech")
            or "; ".join(find_texts(event, "/termMaterialsTech/term"))
            or find_text(lido, "/displayMaterialsTech"),
        ),
        entry=Entry(
            titles=find_wordings(lido, "/titleSet/appellationValue"),
            summary=find_wordings(lido, "/objectDescriptionSet/descriptiveNoteValue"),
            lines=create_entry_lines(
                type=find_wordings(lido, "/objectWorkType/term"),
                date=find_wordings(event, "eventDate/displayDate"),
                measurements=find_wordings(lido, "/displayObjectMeasurements"),
                subject=find_wordings(lido, "/displaySubject", "/subjectConcept/term"),
                repository=find_wordings(lido, "/repositoryName//appellationValue"),
            ),
            rights=next(filter(resolve_url, rights), strip_html("\n".join(rights))),
            attribution=find_wordings(lido, "/rightsResource/creditLine")
            or find_wordings(lido, "/rightsResource/rightsHolder//appellationValue", "/creditLine"),
            homepage=resolve_url(find_text(lido, "/recordInfoLink")),
        ),
        images=create_images(_iterate_largest_image_urls(lido, url)),
    )


def _get_actor_name(actor: Element) -> str:
    names = find_all(actor, "/nameActorSet/appellationValue")
    names.sort(key=lambda name: get_attribute(name, "pref") != "preferred")
    return get_content(names[0]) if names else find_text(actor, "displayActorInRole")


def _iterate_largest_image_urls(lido: Element, url: str) -> Iterator[str]:
    for resource in find_all(lido, "/resourceSet"):
        candidates = [
            (get_attribute(representation, "type").lower(), resolve_url(get_content(link), url))
            for representation in find_all(resource, "resourceRepresentation")
            for link in find_all(representation, "linkResource")
            if not _NON_IMAGE_FORMAT.search(get_attribute(link, "formatResource"))
        ]
        ranked = (
            href
            for pattern in _SIZE_PATTERNS
            for kind, href in candidates
            if href and re.search(pattern, kind)
        )
        yield next(ranked, "")
