"""Decides whether a record describes the document that has its identifier.

Unrelated catalogues reuse identifiers, and a corrected file can have any name, so the content
decides. The records that share identifiers with one earlier source vote together: if at least half
resemble their earlier versions, the catalogue is a new version of that source.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from drollery_catalog.domain.claims import ImportSource, create_claim, create_document_claim
from drollery_core.domain.document_fields import get_non_empty_values
from drollery_core.stubs import imports_pb2 as pb
from drollery_core.stubs.records_pb2 import Document
from drollery_core.text.normalization import build_comparison_key
from drollery_core.text.titles import are_titles_similar

MIN_AGREEMENT = 0.5
COMPARED_FIELDS = ("date", "place", "maker", "medium", "summary")


@dataclass(frozen=True)
class Candidate:
    document: Document
    claim: pb.SourceClaim


def match_by_identifier(
    records: Sequence[pb.CatalogueRecord],
    candidates: Mapping[str, Sequence[Candidate]],
    source: ImportSource,
) -> None:
    """Set each record's `document` or `match_conflict`. `candidates` is keyed by identifier."""
    agreement = _compute_agreement(records, candidates, source)

    def compute_score(record: pb.CatalogueRecord, candidate: Candidate) -> float:
        if source.is_owner_of(candidate.claim) or record.identifier == candidate.document.id:
            return 2
        if _has_same_shelfmark_or_image(create_claim(record), candidate.claim):
            return 1
        return 0 if record.deleted else agreement[candidate.claim.source]

    for record in records:
        unrelated_ids = record.unrelated_documents
        related = [
            c for c in candidates.get(record.identifier, ()) if c.document.id not in unrelated_ids
        ]
        if not related:
            continue
        score, best = max(
            ((compute_score(record, c), c) for c in related), key=lambda pair: pair[0]
        )
        if score >= MIN_AGREEMENT:
            record.document = best.document.id
            continue
        record.unrelated_documents.extend(candidate.document.id for candidate in related)
        if not record.deleted:
            is_unique = len(set(record.unrelated_documents)) == 1
            report_conflict(record, "identifier", best, source, is_unique=is_unique)


def report_conflict(
    record: pb.CatalogueRecord,
    field: str,
    other: Candidate,
    source: ImportSource,
    *,
    is_unique: bool,
) -> None:
    """Set the record's `match_conflict`, and resolve it as the plan says or set its `error`."""
    document, name = other.document, other.claim.source_name
    record.match_conflict.CopyFrom(
        pb.MatchConflict(field=field, document=document.id, title=document.title, source_name=name)
    )
    resolution = source.plan.on_match_conflict
    if resolution == pb.MATCH_RESOLUTION_SEPARATE:
        return
    if not is_unique:
        record.error = (
            f"{record.identifier!r} does not match one document alone by its {field}. "
            "Give the document's id, or import it as a separate document."
        )
    elif resolution == pb.MATCH_RESOLUTION_UPDATE:
        record.document = document.id
    else:
        origin = f", which came from {name}" if name else ""
        record.error = (
            f"{record.identifier!r} has the {field} of {document.title!r}{origin}, and may be "
            "another object. Say whether it updates that document or becomes a separate one."
        )


def _compute_agreement(
    records: Iterable[pb.CatalogueRecord],
    candidates: Mapping[str, Sequence[Candidate]],
    source: ImportSource,
) -> dict[str, float]:
    """Return, for each other source, the fraction of shared identifiers whose records agree."""
    votes = defaultdict(list)
    for record in records:
        for candidate in () if record.deleted else candidates.get(record.identifier, ()):
            if not source.is_owner_of(candidate.claim):
                new = create_claim(record, source.key, source.name)
                current = create_document_claim(candidate.document)
                votes[candidate.claim.source].append(
                    _is_same_object(new, candidate.claim) or _has_similar_title(new, current)
                )
    return {key: fmean(source_votes) for key, source_votes in votes.items()}


def _is_same_object(new: pb.SourceClaim, old: pb.SourceClaim) -> bool:
    if _has_same_shelfmark_or_image(new, old) or _has_similar_title(new, old):
        return True
    new_values, old_values = get_non_empty_values(new.values), get_non_empty_values(old.values)
    matches = [
        new_values[f] == old_values[f]
        for f in COMPARED_FIELDS
        if f in new_values and f in old_values
    ]
    evidence = matches.count(True) + (new.source_name == old.source_name)
    if new.values.title and old.values.title:
        return evidence >= 2 and evidence > matches.count(False)
    evidence += not new.identifier.isdecimal()  # A row number says nothing about the object.
    return evidence >= max(1, matches.count(False))


def _has_similar_title(new: pb.SourceClaim, old: pb.SourceClaim) -> bool:
    titles = new.values.title, old.values.title
    return all(titles) and are_titles_similar(*titles)


def _has_same_shelfmark_or_image(new: pb.SourceClaim, old: pb.SourceClaim) -> bool:
    shelfmark, old_shelfmark = (
        build_comparison_key(c.values.details.shelfmark) for c in (new, old)
    )
    if shelfmark and not shelfmark.isdecimal() and shelfmark == old_shelfmark:
        return True
    return not set(new.images).isdisjoint(old.images)
