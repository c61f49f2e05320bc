"""The RPCs on uploaded query images."""

from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import NamedTemporaryFile

from drollery_core.domain.ids import create_id
from drollery_core.errors import ThrottledError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.rpc.uploads import receive_to_temp_file
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.uploads_pb2 import GetUploadRequest, Upload, UploadImageRequest
from drollery_core.stubs.uploads_pb2_grpc import UploadServiceServicer
from drollery_library.decoding.process_pool import DecoderPool
from drollery_library.repository import UPLOAD_RETENTION, LibraryRepository

MAX_GIGABYTES = 1
MAX_UPLOADS = 10_000
"""Per account, within `UPLOAD_RETENTION`."""
THUMBNAIL_SIZE = 512


class QueryImageServicer(UploadServiceServicer):
    def __init__(self, repository: LibraryRepository, decoders: DecoderPool) -> None:
        self._decoders = decoders
        self._repository = repository

    async def UploadImage(
        self, requests: AsyncIterator[UploadImageRequest], caller: Caller
    ) -> Upload:
        if await self._repository.count_uploads(caller.account) >= MAX_UPLOADS:
            raise ThrottledError(
                f"You may upload {MAX_UPLOADS} images in {UPLOAD_RETENTION.days} days."
            )
        async with receive_to_temp_file(requests, MAX_GIGABYTES) as path:
            frame = (await self._decoders.read_frame_headers(path))[0]
            with NamedTemporaryFile() as thumbnail:
                await self._decoders.write_thumbnail(
                    path, frame, Path(thumbnail.name), THUMBNAIL_SIZE
                )
                jpeg = thumbnail.read()
        upload = Upload(
            id=create_id(),
            width=frame.width,
            height=frame.height,
            create_time=create_timestamp(),
            account=caller.account,
            jpeg=jpeg,
        )
        await self._repository.uploads.insert_many([upload])
        return upload

    async def GetUpload(self, request: GetUploadRequest, caller: Caller) -> Upload:
        upload = await self._repository.uploads.get(request.upload)
        if upload.account != caller.account:
            raise self._repository.uploads.create_not_found_error(request.upload)
        return upload
