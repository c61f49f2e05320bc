"""Parses MODS, the library record format."""

from drollery_catalog.domain.formats.record_builder import (
    create_details,
    create_entry_lines,
    create_images,
    create_untagged_wordings,
    create_wordings,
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
from drollery_core.stubs.records_pb2 import Entry

_MAKER_ROLES = {"aut", "cre", "art", "ill", "ilu", "egr", "pht", "scr"}
_MAKER_ROLES |= {"author", "creator", "artist", "illustrator", "engraver", "photographer", "scribe"}


def parse_record(mods: Element, url: str) -> CatalogueRecord:
    origins = [info for info in find_all(mods, "originInfo") if not _is_digitization_event(info)]
    origin = origins[0] if origins else mods.makeelement("originInfo")
    titles = sorted(
        find_all(mods, "titleInfo"), key=lambda title: bool(get_attribute(title, "type"))
    )
    titles = (
        titles or find_all(mods, "relatedItem/titleInfo")[:1]
    )  # A volume uses its series title.
    places = [p for p in find_all(origin, "place/placeTerm") if get_attribute(p, "type") != "code"]
    links = [
        (get_attribute(link, "access"), resolve_url(get_content(link), url))
        for link in find_all(mods, "location/url")
    ]
    rights = [
        get_attribute(term, "href") or get_content(term)
        for term in find_all(mods, "accessCondition")
    ]
    return CatalogueRecord(
        identifier=find_text(mods, "recordInfo/recordIdentifier", "identifier"),
        details=create_details(
            *(find_texts(origin, "dateCreated") or find_texts(origin, "dateIssued", "dateOther")),
            shelfmark=find_text(mods, "location//shelfLocator"),
            maker="; ".join(
                _format_name(name) for name in find_all(mods, "name") if _is_maker(name)
            ),
            place=get_content(places[0]) if places else "",
            medium="; ".join(find_texts(mods, "physicalDescription/form")),
        ),
        entry=Entry(
            titles=create_wordings(
                (get_attribute(title, "lang"), " ".join(find_texts(title, "nonSort", "title")))
                for title in titles
            ),
            summary=find_wordings(mods, "abstract"),
            lines=create_entry_lines(
                names=create_untagged_wordings(*map(_format_name, find_all(mods, "name"))),
                publisher=find_wordings(origin, "publisher"),
                extent=find_wordings(mods, "physicalDescription/extent"),
                subject=find_wordings(mods, "subject/topic"),
                note=find_wordings(mods, "note"),
            ),
            rights=next(filter(resolve_url, rights), strip_html("\n".join(rights))),
            homepage=next(
                (link for access, link in links if access in ("object in context", "")), ""
            ),
        ),
        images=create_images(link for access, link in links if access == "raw object"),
    )


def _is_digitization_event(origin: Element) -> bool:
    description = f"{get_attribute(origin, 'eventType')} {find_text(origin, 'edition')}".lower()
    return "digiti" in description or "electronic" in description


def _is_maker(name: Element) -> bool:
    roles = {role.lower().rstrip(".") for role in find_texts(name, "role/roleTerm")}
    return not roles or bool(roles & _MAKER_ROLES)


def _format_name(name: Element) -> str:
    parts = {
        get_attribute(part, "type"): get_content(part)
        for part in reversed(find_all(name, "namePart"))
    }
    inverted = ", ".join(filter(None, (parts.get("family"), parts.get("given"))))
    return find_text(name, "displayForm") or parts.get("") or inverted
