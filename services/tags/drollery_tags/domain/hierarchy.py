"""In-memory cache of the library's tree. A node is a document, page, picture or object."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from pyroaring import BitMap

from drollery_core.auth.permissions import can_view, is_curator_of, require_curator
from drollery_core.errors import NotFoundError
from drollery_core.proto.reflection import get_enum_names
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.outline_pb2 import OutlinePart, PageOutline
from drollery_core.stubs.records_pb2 import Document
from drollery_core.stubs.tags_pb2 import (
    LEVEL_DOCUMENT,
    LEVEL_OBJECT,
    LEVEL_PAGE,
    LEVEL_PICTURE,
    Level,
)

LEVELS = (LEVEL_DOCUMENT, LEVEL_PAGE, LEVEL_PICTURE, LEVEL_OBJECT)


@dataclass(frozen=True, slots=True)
class Node:
    id: str
    row: int
    ancestor_ids: tuple[str, ...]
    """The ids of its document, page and picture, as far as it has them."""

    @property
    def level(self) -> Level.ValueType:
        return LEVELS[len(self.ancestor_ids)]

    @property
    def document(self) -> str:
        return self.ancestor_ids[0] if self.ancestor_ids else self.id

    @property
    def page(self) -> str:
        """Empty for a document."""
        return (*self.ancestor_ids, self.id, "")[1]


class Hierarchy:
    """Each node has a row, which is its index in bitmaps. Rows differ between replicas."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.nodes: dict[str, Node] = {}
        self.documents: dict[str, Document] = {}
        self.levels = {level: BitMap() for level in LEVELS}
        self.pictures = BitMap()
        """The rows of all pictures and objects."""
        self.parent_rows = BitMap()
        """The rows of the nodes that have, or once had, descendants."""
        self.dirty_parent_ids: set[str] = set()
        """The ids of the nodes whose descendants changed since this set was last cleared."""
        self.absorbed: dict[str, tuple[str, ...]] = {}
        """For each picture that others are merged into, their ids."""
        self.changed_merges: defaultdict[str, set[str]] = defaultdict(set)
        """The pictures whose `absorbed` changed since this was last cleared, with its old ids."""
        self._survivors: dict[str, str] = {}
        self._rows: dict[str, int] = {}
        self._document_rows: defaultdict[str, BitMap] = defaultdict(BitMap)
        self._descendant_rows: defaultdict[str, list[int]] = defaultdict(list)

    def get_row(self, node_id: str) -> int:
        """Return the row of `node_id`, allocating one even if the node is not yet known."""
        if node_id not in self._rows:
            self._rows[node_id] = len(self.ids)
            self.ids.append(node_id)
        return self._rows[node_id]

    def get_survivor(self, node_id: str) -> str:
        """Return the id of the picture that `node_id` is merged into, or else `node_id`."""
        return self._survivors.get(node_id, node_id)

    def get_document_id(self, node_id: str) -> str | None:
        node = self.nodes.get(self.get_survivor(node_id))
        return node.document if node else None

    def list_members(self, node_id: str) -> tuple[str, ...]:
        """Return `node_id`, followed by the ids of the pictures that are merged into it."""
        return (node_id, *self.absorbed.get(node_id, ()))

    def get_descendant_rows(self, node_id: str) -> Iterable[int]:
        return self._document_rows.get(node_id) or self._descendant_rows.get(node_id, ())

    def get_document_rows(self, document_id: str) -> BitMap:
        """Return the rows of the document and its descendants."""
        return self._document_rows[document_id]

    def list_visible_documents(
        self, caller: Caller, document_ids: Iterable[str] = ()
    ) -> list[Document]:
        requested_ids = set(document_ids)
        return [
            document
            for document in self.documents.values()
            if can_view(caller, document) and (not requested_ids or document.id in requested_ids)
        ]

    def list_museum_documents(self, caller: Caller) -> list[Document]:
        return [d for d in self.list_visible_documents(caller) if d.museum == caller.museum]

    def get_rows_in_documents(self, documents: Iterable[Document]) -> BitMap:
        return BitMap.union(BitMap(), *(self._document_rows[d.id] for d in documents))

    def find(
        self, node_id: str, level: Level.ValueType, caller: Caller, *, require_write: bool = False
    ) -> Node:
        """Return the node, or raise if `caller` lacks access. LEVEL_PICTURE matches objects too."""
        node = self._find_visible(node_id, level, caller)
        if not node:
            raise NotFoundError(
                f"There is no {get_enum_names(Level.DESCRIPTOR)[level]} {node_id!r}."
            )
        if require_write:
            require_curator(caller, self.get_museum(node))
        return node

    def filter_visible_pictures(self, ids: Iterable[str], caller: Caller) -> list[str]:
        return [
            picture_id
            for picture_id in dict.fromkeys(ids)
            if self._find_visible(picture_id, LEVEL_PICTURE, caller)
        ]

    def filter_curated_pictures(self, ids: Iterable[str], caller: Caller) -> list[str]:
        visible = self.filter_visible_pictures(ids, caller)
        return [
            picture_id
            for picture_id in visible
            if is_curator_of(caller, self.get_museum(self.nodes[picture_id]))
        ]

    def get_museum(self, node: Node) -> str:
        return self.documents[node.document].museum

    def apply(self, part: OutlinePart) -> None:
        for document in part.documents:
            self.documents[document.id] = document
            self._add(document.id, ())
        for page in part.pages:
            self._replace(page)
        for page in part.removed:
            self._clear_page(page.id)
            if page.id in self.nodes:
                self._drop(page.id)

    def _find_visible(self, node_id: str, level: Level.ValueType, caller: Caller) -> Node | None:
        node = self.nodes.get(node_id)
        if not node or min(node.level, LEVEL_PICTURE) != level:
            return None
        document = self.documents.get(node.document)
        return node if document and can_view(caller, document) else None

    def _replace(self, page: PageOutline) -> None:
        self._clear_page(page.id)
        ancestor_ids = (self.ids[self.get_row(page.document)], page.id)
        self._add(ancestor_ids[1], ancestor_ids[:1])
        for picture, parent in zip(page.pictures, page.parents, strict=True):
            self.pictures.add(
                self._add(picture, (*ancestor_ids, parent) if parent else ancestor_ids)
            )
        for merge in page.merges:
            self.absorbed[merge.survivor] = tuple(merge.absorbed)
            self._survivors.update(dict.fromkeys(merge.absorbed, merge.survivor))
            self.changed_merges.setdefault(merge.survivor, set())

    def _clear_page(self, page_id: str) -> None:
        for row in self._descendant_rows.pop(page_id, ()):
            self._drop(self.ids[row])

    def _drop(self, node_id: str) -> None:
        node = self.nodes.pop(node_id)
        self._descendant_rows.pop(node.id, None)
        for absorbed_id in self.absorbed.pop(node.id, ()):
            del self._survivors[absorbed_id]
            self.changed_merges[node.id].add(absorbed_id)
        self.dirty_parent_ids.update(node.ancestor_ids)
        for rows in (self.pictures, self.levels[node.level], self._document_rows[node.document]):
            rows.discard(node.row)

    def _add(self, node_id: str, ancestor_ids: tuple[str, ...]) -> int:
        node = self.nodes[node_id] = Node(node_id, self.get_row(node_id), ancestor_ids)
        self.levels[node.level].add(node.row)
        self._document_rows[node.document].add(node.row)
        self.parent_rows.update(map(self.get_row, ancestor_ids))
        self.dirty_parent_ids.update(ancestor_ids)
        for ancestor_id in ancestor_ids[1:]:
            self._descendant_rows[ancestor_id].append(node.row)
        return node.row
