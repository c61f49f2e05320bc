"""Matches records to documents by shelfmark or title, and to loose pictures by file name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from pathlib import PureWindowsPath

from drollery_catalog.domain.claims import ImportSource
from drollery_catalog.domain.identifier_matching import Candidate, report_conflict
from drollery_core.domain.provenance import apply_picture_details
from drollery_core.stubs.imports_pb2 import CatalogueRecord, SourceClaim
from drollery_core.stubs.records_pb2 import Document, Page
from drollery_core.text.normalization import build_comparison_key
from drollery_core.text.titles import are_titles_similar


def match_by_name(
    records: Sequence[CatalogueRecord],
    documents: Iterable[Document],
    claims: Mapping[str, Sequence[SourceClaim]],
    source: ImportSource,
) -> None:
    """Match `records` whose identifiers are new by their shelfmarks or, failing that, titles.

    `claims` is keyed by document. A document that another record describes is updated only if
    it has the same shelfmark and no unrelated title. Any other match with one is a conflict.
    """
    by_name: defaultdict[str, list[Candidate]] = defaultdict(list)
    for document in documents:
        document_claims = claims.get(document.id) or [SourceClaim()]
        if not any(claim.source == source.key for claim in document_claims):
            names = (document.details.shelfmark, document.title)
            for name in set(map(build_comparison_key, names)) - {""}:
                by_name[name].append(Candidate(document, document_claims[-1]))
    matches = [(record, *_find_by_name(record, by_name)) for record in records]
    match_counts = Counter(
        candidates[0].document.id for _, _, candidates in matches if len(candidates) == 1
    )
    for record, field, candidates in matches:
        if not candidates:
            continue
        candidate = candidates[0]
        is_unique = len(candidates) == 1 and match_counts[candidate.document.id] == 1
        titles = record.title, candidate.claim.values.title
        is_certain = not candidate.claim.identifier or (
            field == "shelfmark" and (not all(titles) or are_titles_similar(*titles))
        )
        if is_unique and is_certain:
            record.document = candidate.document.id
            record.ClearField("match_conflict")
        else:
            report_conflict(record, field, candidate, source, is_unique=is_unique)


def _find_by_name(
    record: CatalogueRecord, by_name: Mapping[str, Sequence[Candidate]]
) -> tuple[str, list[Candidate]]:
    """Return the matching field and its candidates. Records with images match fewer names."""

    def get_candidates(name: str) -> list[Candidate]:
        return [c for c in by_name.get(name, ()) if c.document.id not in record.unrelated_documents]

    shelfmark = build_comparison_key(record.details.shelfmark)
    for name in (build_comparison_key(record.identifier), shelfmark):
        may_be_claimed = not record.images and (name == shelfmark or not name.isdecimal())
        candidates = [c for c in get_candidates(name) if may_be_claimed or not c.claim.identifier]
        if candidates:
            return "title" if name == build_comparison_key(
                record.title
            ) else "shelfmark", candidates
    candidates = [] if record.images else get_candidates(build_comparison_key(record.title))
    return "title", [c for c in candidates if not (shelfmark and c.document.details.shelfmark)]


def match_pictures(rows: Iterable[CatalogueRecord], pages: Iterable[Page]) -> None:
    """Match by file name, ignoring directory and case, and then ignoring the extension too."""
    by_name: defaultdict[str, list[Page]] = defaultdict(list)
    by_stem: defaultdict[str, list[Page]] = defaultdict(list)
    for page in pages:
        path = PureWindowsPath(build_comparison_key(page.file_name))
        by_name[path.name].append(page)
        by_stem[path.stem].append(page)
    for row in rows:
        path = PureWindowsPath(build_comparison_key(row.file))
        matches = by_name[path.name] or by_stem[path.name] or by_stem[path.stem]
        if len(matches) > 1:
            row.error = f"{len(matches)} loose pictures are named {row.file!r}. Name the document."
        elif not matches:
            row.error = f"No loose picture is named {row.file!r}. Import the scans first."
        elif not matches[0].pictures:
            row.error = f"{row.file!r} has not been read yet. Import the table again when it has."
        else:
            picture = deepcopy(matches[0].pictures[0])
            row.document, row.picture = matches[0].document, picture.id
            row.conflicts.extend(apply_picture_details(picture, row.details, overwrite=False))
