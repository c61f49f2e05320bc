"""Streams each file of a multipart request to a service: `file_name` first, then `chunk`s."""

import asyncio
import email.message
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from copy import copy
from pathlib import PureWindowsPath

from aiohttp import BodyPartReader, web
from aiohttp.http_exceptions import HttpProcessingError
from google.protobuf.message import Message

from drollery_core.errors import DrolleryError, InvalidError, StorageFullError
from drollery_core.proto.reflection import RpcMethod
from drollery_core.rpc.clients import Call

CHUNK_BYTES = 1024 * 1024
DISPOSITION = "Content-Disposition"
USAGE_MESSAGE = "Send the file as multipart/form-data, in the field `file`."


async def forward_files(
    request: web.Request, template: Message, method: RpcMethod, call: Call
) -> Message:
    """Call `method` once per file, and merge the responses.

    A rejected file ends the request. The files before it stay uploaded.
    """
    if request.content_type != "multipart/form-data":
        raise InvalidError(USAGE_MESSAGE)
    response, file_count = method.response(), 0
    try:
        async for part in await request.multipart():
            if isinstance(part, BodyPartReader) and (name := _parse_file_name(part)):
                response.MergeFrom(await _forward_file(template, part, name, call))
                file_count += 1
    except StorageFullError:
        # A browser that is still sending when the connection closes never reads the response.
        with suppress(ConnectionResetError, HttpProcessingError):
            await request.release()
        raise
    except (ValueError, HttpProcessingError) as error:
        raise InvalidError(f"The multipart body is malformed: {error}") from error
    except ConnectionResetError as error:
        raise InvalidError("The upload was cut short.") from error
    if not file_count:
        raise InvalidError(USAGE_MESSAGE)
    return response


def _parse_file_name(part: BodyPartReader) -> str | None:
    """Return None unless the field is `file`. aiohttp fails on a name with two semicolons."""
    headers = email.message.Message()
    headers[DISPOSITION] = part.headers.get(DISPOSITION, "").encode(errors="replace").decode()
    if headers.get_param("name", header=DISPOSITION) != "file":
        return None
    return PureWindowsPath(headers.get_filename("")).name.replace("%22", '"') or "page"


async def _forward_file(template: Message, part: BodyPartReader, name: str, call: Call) -> Message:
    message_type: Callable[..., Message] = type(template)
    first_request = copy(template)
    first_request.MergeFrom(message_type(file_name=name))
    read_errors: list[Exception] = []
    read_lock, has_failed = asyncio.Lock(), False

    async def read_chunk() -> bytes:
        async with read_lock:
            return b"" if has_failed else bytes(await part.read_chunk(CHUNK_BYTES))

    async def stream_requests() -> AsyncIterator[Message]:
        yield first_request
        try:
            while chunk := await read_chunk():
                yield message_type(chunk=chunk)
        except Exception as error:
            read_errors.append(error)
            raise

    try:
        response: Message = await call(stream_requests())
    except DrolleryError as error:
        has_failed = True
        async with read_lock:  # gRPC may still be reading, and aiohttp allows only one reader.
            pass
        raise type(error)(f"{name}: {error}") from error
    except BaseException:
        if read_errors:  # gRPC reports a failure of the request's iterator only as a cancellation.
            raise InvalidError(f"{name}: The upload was cut short.") from read_errors[0]
        raise
    return response
