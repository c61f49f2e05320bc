"""The RPCs for API keys. A key belongs to a museum, and outlives the account that created it."""

from google.protobuf.empty_pb2 import Empty

from drollery_core.auth.permissions import resolve_admin_museum
from drollery_core.domain.ids import create_id
from drollery_core.errors import InvalidError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.stubs import keys_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.keys_pb2_grpc import KeyServiceServicer
from drollery_gateway.auth.repository import AuthRepository
from drollery_gateway.auth.tokens import API_KEY_PREFIX, generate_secret, hash_secret


class ApiKeyServicer(KeyServiceServicer):
    def __init__(self, repository: AuthRepository) -> None:
        self._repository = repository

    async def CreateKey(self, request: pb.CreateKeyRequest, caller: Caller) -> pb.Key:
        museum = await self._repository.museums.get(resolve_admin_museum(caller, request.museum))
        if not all(request.scopes):
            raise InvalidError("Each of `scopes` must be one of: read, tag, edit, manage.")
        secret = API_KEY_PREFIX + generate_secret()
        key = pb.Key(
            id=create_id(),
            museum=museum.id,
            name=request.name.strip(),
            scopes=sorted(set(request.scopes)),
            maker=caller.account,
            create_time=create_timestamp(),
            digest=hash_secret(secret),
        )
        await self._repository.keys.insert_many([key])
        key.secret = secret
        return key

    async def ListKeys(self, request: pb.ListKeysRequest, caller: Caller) -> pb.ListKeysResponse:
        museum_id = resolve_admin_museum(caller, request.museum)
        return pb.ListKeysResponse(keys=await self._repository.list_keys(museum_id))

    async def RevokeKey(self, request: pb.RevokeKeyRequest, caller: Caller) -> Empty:
        await self._repository.revoke_key(request.key, caller)
        return Empty()
