"""Groups pictures that every filter treats alike: the same document, kind and details."""

import numpy as np
import orjson

from drollery_core.auth.permissions import can_view
from drollery_core.index_replica.growable_array import Arrays, GrowableArray, GrowableArrays
from drollery_core.index_replica.visibility import DocumentVisibility
from drollery_core.numerics.types import BoolArray
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.features_pb2 import DescribedPicture, Description
from drollery_core.stubs.records_pb2 import (
    REGION_KIND_INITIAL,
    REGION_KIND_OBJECT,
    REGION_KIND_PICTURE,
    Document,
)
from drollery_core.stubs.search_pb2 import SearchRequest
from drollery_search.domain.metadata_columns import COLUMN_COUNT, MetadataColumns

DELETED_GROUP = -1
"""The group of a row whose picture was deleted or described again. It passes no filter."""
DEFAULT_KINDS = (REGION_KIND_PICTURE, REGION_KIND_INITIAL, REGION_KIND_OBJECT)


class FilterGroups:
    def __init__(self) -> None:
        self._metadata = MetadataColumns()
        self._visibilities: dict[DocumentVisibility, int] = {}
        self._document_numbers: dict[str, int] = {}
        self._documents = GrowableArray(np.int32, 1 + COLUMN_COUNT)
        """Per document: its visibility number, then its metadata columns."""
        self._group_numbers: dict[bytes, int] = {}
        self._groups = GrowableArray(np.int32, 2 + COLUMN_COUNT)
        """Per group: its document number and kind, then the picture's metadata columns."""

    def update_document(self, document: Document) -> None:
        visibility = DocumentVisibility.from_document(document)
        row = [
            self._visibilities.setdefault(visibility, len(self._visibilities)),
            *self._metadata.encode_details(document.details),
        ]
        number = self._document_numbers.setdefault(document.id, len(self._documents))
        if number == len(self._documents):
            self._documents.extend([row])
        self._documents.values[number] = row

    def assign_group(self, page: Description, picture: DescribedPicture) -> int:
        """Return the picture's group number. An unknown document is treated as private."""
        if page.document not in self._document_numbers:
            self.update_document(Document(id=page.document, museum=page.museum))
        document = self._document_numbers[page.document]
        row = np.array(
            [[document, picture.kind, *self._metadata.encode_details(picture.own_details)]],
            np.int32,
        )
        number = self._group_numbers.setdefault(row.tobytes(), len(self._groups))
        if number == len(self._groups):
            self._groups.extend(row)
        return number

    def evaluate_filter(self, request: SearchRequest, caller: Caller) -> BoolArray:
        """Return a mask by group number. Its visibility can be stale, so hits are rechecked."""
        museums, kinds = set(request.museums), list(filter(None, request.kinds)) or DEFAULT_KINDS
        visible = [
            can_view(caller, visibility) and (not museums or visibility.museum in museums)
            for visibility in self._visibilities
        ]
        documents, groups = self._documents.values, self._groups.values
        selected = np.array(visible, bool)[documents[:, 0]]
        if request.documents:
            numbers = [self._document_numbers.get(document, -1) for document in request.documents]
            selected &= np.isin(np.arange(len(selected)), numbers)
        passes = selected[groups[:, 0]] & np.isin(groups[:, 1], kinds)
        if request.HasField("details"):
            inherited = documents.take(groups[:, 0], 0)[:, 1:]
            passes &= self._metadata.match_details(groups[:, 2:], inherited, request.details)
        return np.append(passes, False)  # The entry that `DELETED_GROUP` indexes.

    def to_arrays(self) -> Arrays:
        names = [
            list(map(list, self._visibilities)),
            list(self._document_numbers),
            self._metadata.list_texts(),
        ]
        return {
            "names": np.frombuffer(orjson.dumps(names), np.uint8),
            "documents": self._documents.values.copy(),
            "groups": self._groups.values,
        }

    def restore(self, columns: GrowableArrays) -> None:
        visibilities, documents, texts = orjson.loads(columns["names"].values.data)
        self._metadata = MetadataColumns(texts)
        self._visibilities = {
            DocumentVisibility(*visibility): n for n, visibility in enumerate(visibilities)
        }
        self._document_numbers = {document: n for n, document in enumerate(documents)}
        self._documents, self._groups = columns["documents"], columns["groups"]
        self._group_numbers = {row.tobytes(): n for n, row in enumerate(self._groups.values)}
