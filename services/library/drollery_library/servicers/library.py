"""`LibraryService`, composed of one mixin for each group of RPCs."""

from dataclasses import dataclass

from drollery_core.storage.blob_store import BlobStore
from drollery_core.stubs.library_pb2_grpc import LibraryServiceServicer
from drollery_library.decoding.process_pool import DecoderPool
from drollery_library.repository import LibraryRepository
from drollery_library.servicers.documents import DocumentMixin
from drollery_library.servicers.page_order import PageOrderMixin
from drollery_library.servicers.page_upload import PageUploadMixin
from drollery_library.servicers.pages import PageMixin
from drollery_library.servicers.processing import ProcessingMixin


@dataclass(eq=False)
class LibraryServicer(
    DocumentMixin,
    PageMixin,
    PageOrderMixin,
    PageUploadMixin,
    ProcessingMixin,
    LibraryServiceServicer,
):
    _repository: LibraryRepository
    _blob_store: BlobStore
    _decoders: DecoderPool
