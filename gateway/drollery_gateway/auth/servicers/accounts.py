"""The RPCs for signing in, the caller's account and museums."""

from google.protobuf.empty_pb2 import Empty

from drollery_core.auth.permissions import resolve_admin_museum
from drollery_core.domain.ids import create_id
from drollery_core.errors import UnauthenticatedError
from drollery_core.stubs import accounts_pb2 as pb
from drollery_core.stubs.accounts_pb2_grpc import AccountServiceServicer
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.text.normalization import build_comparison_key
from drollery_gateway.auth.passwords import PasswordChecker, get_login_attempt_limits
from drollery_gateway.auth.repository import AuthRepository
from drollery_gateway.auth.tokens import TokenIssuer, hash_secret


class AccountServicer(AccountServiceServicer):
    def __init__(
        self, repository: AuthRepository, tokens: TokenIssuer, passwords: PasswordChecker
    ) -> None:
        self._repository, self._tokens, self._passwords = repository, tokens, passwords

    async def SignIn(self, request: pb.SignInRequest, _caller: Caller) -> pb.SignInResponse:
        if request.link:
            if not (account := await self._tokens.consume_link(request.link)):
                raise UnauthenticatedError(
                    "This link has been used or has expired. `drollery link` prints a new one."
                )
            return await self._tokens.sign_in(account)
        username = build_comparison_key(request.username)
        account = await self._repository.find_account_by_username(username) or pb.Account()
        credential = await self._tokens.find_credential(request.device, pb.PURPOSE_DEVICE)
        device = request.device if credential and credential.account == account.id else ""
        limits = get_login_attempt_limits(username, request.address, device)
        if not await self._passwords.verify(request.password, account.password_hash, limits):
            raise UnauthenticatedError("The username or the password is wrong.")
        return await self._tokens.sign_in(account, device)

    async def SignOut(self, request: pb.SignOutRequest, _caller: Caller) -> Empty:
        await self._repository.revoke_credential(hash_secret(request.token))
        return Empty()

    async def GetMe(self, _request: pb.GetMeRequest, caller: Caller) -> pb.Account:
        account = await self._repository.find_account(caller.account)
        return account or pb.Account(id=caller.account, museum=caller.museum, role=caller.role)

    async def SetPassword(self, request: pb.SetPasswordRequest, caller: Caller) -> Empty:
        password_hash = await self._passwords.hash(request.password)
        await self._repository.update_account(caller.account, password_hash=password_hash)
        await self._repository.revoke_other_credentials(caller.account, hash_secret(request.token))
        return Empty()

    async def CreateSignInLink(
        self, _request: pb.CreateSignInLinkRequest, caller: Caller
    ) -> pb.SignInLink:
        return await self._tokens.create_link(caller.account, caller)

    async def UpdateMuseum(self, request: pb.UpdateMuseumRequest, caller: Caller) -> pb.Museum:
        museum_id = resolve_admin_museum(caller, request.museum)
        await self._repository.rename_museum(museum_id, request.name.strip())
        return await self._repository.museums.get(museum_id)

    async def CreateMuseum(self, request: pb.CreateMuseumRequest, _caller: Caller) -> pb.Museum:
        museum = pb.Museum(id=create_id(), name=request.name.strip())
        await self._repository.museums.insert_many([museum])
        return museum

    async def GetMuseum(self, request: pb.GetMuseumRequest, _caller: Caller) -> pb.Museum:
        return await self._repository.museums.get(request.museum)

    async def ListMuseums(
        self, _request: pb.ListMuseumsRequest, _caller: Caller
    ) -> pb.ListMuseumsResponse:
        return pb.ListMuseumsResponse(museums=await self._repository.list_museums())
