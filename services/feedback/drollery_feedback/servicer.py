"""The session RPCs. Only the query and the rounds are stored; each call ranks again."""

import asyncio
import secrets
from collections.abc import Callable

from drollery_core.errors import InvalidError, NotFoundError
from drollery_core.proto.timestamps import create_timestamp
from drollery_core.rpc.search_results import DEFAULT_LIMIT, fetch_visible_pictures
from drollery_core.runtime.lifecycle import ServiceContext
from drollery_core.stubs import feedback_pb2 as pb
from drollery_core.stubs.api_pb2 import Caller
from drollery_core.stubs.feedback_pb2_grpc import FeedbackServiceServicer
from drollery_core.stubs.library_pb2 import FindHeirsRequest, KeepPicturesRequest
from drollery_core.stubs.search_pb2 import SearchRequest
from drollery_feedback.domain.judgements import (
    MergeTargets,
    add_round,
    aggregate_judgements,
    drop_round,
    list_picture_ids,
)
from drollery_feedback.ranking import rank_session
from drollery_feedback.repository import SessionCollection


class FeedbackServicer(FeedbackServiceServicer):
    def __init__(self, context: ServiceContext, sessions: SessionCollection) -> None:
        self._sessions = sessions
        self._run_transaction = context.database.run_transaction
        self._clients = context.clients

    async def CreateSession(self, request: SearchRequest, caller: Caller) -> pb.Session:
        if request.page_token:
            raise InvalidError("A session takes no `page_token`. Give it a higher `limit`.")
        response = await self._clients.search.Search(request)
        request.likeness, request.limit = response.likeness, request.limit or DEFAULT_LIMIT
        session = pb.Session(
            # Anonymous visitors share one account, so only the id keeps their sessions apart.
            id=secrets.token_hex(16),
            query=request,
            museum=caller.museum,
            account=caller.account,
            update_time=create_timestamp(),
        )
        await self._sessions.insert_many([session])
        session.hits.extend(response.hits)
        return session

    async def GetSession(self, request: pb.GetSessionRequest, caller: Caller) -> pb.Session:
        return await self._add_hits(await self._load_session(request.session, caller))

    async def GetJudgements(self, request: pb.GetJudgementsRequest, caller: Caller) -> pb.Session:
        return await self._load_session(request.session, caller)

    async def GiveFeedback(self, request: pb.GiveFeedbackRequest, caller: Caller) -> pb.Session:
        session = await self._get_owned_session(request.session, caller)
        judged = [*request.relevant, *request.irrelevant]
        pin_request = KeepPicturesRequest(pictures=[session.query.picture, *judged])
        # `shown` was not judged explicitly, so it is not pinned against re-segmentation.
        pinned, shown, merge_targets = await asyncio.gather(
            self._clients.library.KeepPictures(pin_request),
            fetch_visible_pictures(self._clients, request.shown),
            self._fetch_merge_targets(session),
        )
        if unknown := set(judged) - {picture.id for picture in pinned.pictures}:
            raise NotFoundError(f"There is no picture {min(unknown)!r}.")
        request.shown[:] = [picture.id for picture in shown]
        return await self._update_session(
            session, merge_targets, caller, lambda s: add_round(s, merge_targets, request)
        )

    async def UndoFeedback(self, request: pb.UndoFeedbackRequest, caller: Caller) -> pb.Session:
        session = await self._get_owned_session(request.session, caller)
        return await self._update_session(
            session, await self._fetch_merge_targets(session), caller, drop_round
        )

    async def _update_session(
        self,
        session: pb.Session,
        merge_targets: MergeTargets,
        caller: Caller,
        change: Callable[[pb.Session], None],
    ) -> pb.Session:
        """Apply `change`, rank, and only then store, so that a failed call changes nothing."""

        async def save_session() -> None:
            stored = await self._get_owned_session(session.id, caller)
            change(stored)
            stored.update_time.CopyFrom(create_timestamp())
            await self._sessions.upsert(stored)

        change(session)
        aggregate_judgements(session, merge_targets)
        await self._add_hits(session)
        await self._run_transaction(save_session)
        return session

    async def _get_owned_session(self, session_id: str, caller: Caller) -> pb.Session:
        session = await self._sessions.get(session_id)
        if session.account != caller.account:
            raise self._sessions.create_not_found_error(session_id)
        return session

    async def _load_session(self, session_id: str, caller: Caller) -> pb.Session:
        session = await self._get_owned_session(session_id, caller)
        aggregate_judgements(session, await self._fetch_merge_targets(session))
        return session

    async def _fetch_merge_targets(self, session: pb.Session) -> MergeTargets:
        response = await self._clients.library.FindHeirs(
            FindHeirsRequest(pictures={session.query.picture, *list_picture_ids(session)})
        )
        return {
            absorbed_id: target.id
            for target in response.pictures
            for absorbed_id in target.absorbed
        }

    async def _add_hits(self, session: pb.Session) -> pb.Session:
        hits = await rank_session(self._clients, session)
        if len(hits) < session.query.limit and await self._drop_invisible_judgements(session):
            hits = await rank_session(self._clients, session)
        session.hits.extend(hits)
        return session

    async def _drop_invisible_judgements(self, session: pb.Session) -> bool:
        """Drop deleted or unpublished pictures, which displace hits. Return whether any were."""
        judged = [*session.relevant, *session.irrelevant]
        visible = {picture.id for picture in await fetch_visible_pictures(self._clients, judged)}
        for pictures in (session.relevant, session.irrelevant):
            pictures[:] = [picture for picture in pictures if picture in visible]
        return len(visible) < len(judged)
