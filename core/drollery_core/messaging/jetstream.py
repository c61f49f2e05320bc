"""The NATS JetStream client. One stream has the subjects `events.<event type>.<museum>`.

The stream also stores each relay's checkpoint, so that both are lost or restored together.
"""

from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from fnmatch import fnmatchcase
from pathlib import Path

import nats.errors
from google.protobuf.message import Message
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js.api import ConsumerConfig, Header, StreamConfig
from nats.js.errors import BadRequestError, NotFoundError

from drollery_core.proto.reflection import to_snake_case
from drollery_core.rpc import tls
from drollery_core.runtime.logging import log
from drollery_core.runtime.retry import retry_on_transient_error
from drollery_core.runtime.settings import Settings
from drollery_core.stubs.events_pb2 import Event

STREAM_NAME = "events"
EVENT_RETENTION = timedelta(days=30)
FETCH_TIMEOUT_SECONDS = 5


def get_event_type_name(event_type: type[Message]) -> str:
    """Return the name of the `Event` field that holds a payload of `event_type`."""
    return to_snake_case(event_type.DESCRIPTOR.name)


def build_subject(event_type: type[Message], museum: str = "*") -> str:
    return f"{STREAM_NAME}.{get_event_type_name(event_type)}.{museum}"


@dataclass(frozen=True)
class RelayCheckpoint:
    number: int
    """The service's last event that the stream has."""
    sequence: int
    """The stream sequence of the checkpoint's own message."""


class EventBus:
    def __init__(self, settings: Settings) -> None:
        self._urls = settings.nats_url.get_secret_value().split(",")
        self._tls = tls.create_nats_context(settings.nats_ca)
        self._stream = StreamConfig(
            STREAM_NAME,
            subjects=[f"{STREAM_NAME}.>", "bookmarks.*"],
            max_age=EVENT_RETENTION.total_seconds(),
            num_replicas=settings.nats_replicas,
        )
        self._client = Client()
        self._jetstream = self._client.jetstream()

    async def connect(self) -> None:
        await self._client.connect(
            self._urls,
            tls=self._tls,
            max_reconnect_attempts=-1,
            reconnect_time_wait=1,
            ping_interval=10,
            error_cb=_log_error,
        )
        await retry_on_transient_error(self._ensure_stream)

    async def close(self) -> None:
        await self._client.close()

    async def publish(self, service: str, event: Event) -> None:
        await self._jetstream.publish(
            f"{STREAM_NAME}.{event.WhichOneof('fact')}.{event.museum or 'none'}",
            event.SerializeToString(),
            # Replicas relay the same rows, and JetStream deduplicates them by this id.
            headers={Header.MSG_ID.value: f"{service}-{event.number}"},
        )

    async def get_checkpoint(self, service: str) -> RelayCheckpoint:
        subject = f"bookmarks.{service}"
        try:
            last = await self._jetstream.get_last_msg(STREAM_NAME, subject)
        except NotFoundError:
            await self._ensure_stream()
            return RelayCheckpoint(0, (await self._jetstream.publish(subject, b"0")).seq)
        return RelayCheckpoint(int(last.data or 0), last.seq or 0)

    async def advance_checkpoint(
        self, service: str, previous: RelayCheckpoint, number: int
    ) -> None:
        """Do nothing if another replica has advanced it since `previous`, or NATS has lost it."""
        headers = {Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: str(previous.sequence)}
        with suppress(BadRequestError):
            await self._jetstream.publish(f"bookmarks.{service}", b"%d" % number, headers=headers)

    async def count_events_by_museum(self, event_type: type[Message]) -> dict[str, int]:
        info = await self._jetstream.stream_info(STREAM_NAME, build_subject(event_type))
        return {
            _parse_museum_id(subject): count
            for subject, count in (info.state.subjects or {}).items()
        }

    async def subscribe(self, event_type: type[Message], callback: Callable[[str], None]) -> None:
        """Call `callback` with the museum id of each new event. Delivery is at most once."""

        async def handle_message(message: Msg) -> None:
            callback(_parse_museum_id(message.subject))

        await self._client.subscribe(build_subject(event_type), cb=handle_message)

    async def count_pending_events(self, config: ConsumerConfig) -> int:
        """Return how many events the consumer has not acknowledged. Create it if it is missing."""
        try:
            info = await self._jetstream.consumer_info(STREAM_NAME, str(config.durable_name))
        except NotFoundError:  # Always creating it would need a consensus round in a cluster.
            info = await self._jetstream.add_consumer(STREAM_NAME, config)
        return (info.num_pending or 0) + (info.num_ack_pending or 0)

    async def iterate_messages(self, config: ConsumerConfig) -> AsyncGenerator[Msg]:
        """Yield a consumer's messages, fetching each on demand.

        Iteration ends when a fetch times out, which also happens if NATS has lost the consumer.
        """
        await retry_on_transient_error(lambda: self.count_pending_events(config))
        with suppress(TimeoutError, nats.errors.Error):
            subscription = await self._jetstream.pull_subscribe_bind(
                config.durable_name, STREAM_NAME
            )
            try:
                while True:
                    (message,) = await subscription.fetch(1, FETCH_TIMEOUT_SECONDS)
                    if not fnmatchcase(message.subject, str(config.filter_subject)):
                        await self._reset_consumer(config, message)
                        return
                    yield message
            finally:
                await subscription.unsubscribe()

    async def _reset_consumer(self, config: ConsumerConfig, message: Msg) -> None:
        """Delete a consumer that received another subject's `message`, so that it replays.

        After kills, NATS cluster members can disagree on sequence numbers. The wrong message then
        replaces an event.
        """
        log.warning("NATS sent a message of another subject", subject=message.subject)
        await self._jetstream.delete_consumer(STREAM_NAME, str(config.durable_name))

    async def _ensure_stream(self) -> None:
        try:
            await self._jetstream.add_stream(self._stream)
        except BadRequestError:  # It exists, with another number of replicas.
            await self._jetstream.update_stream(self._stream)


async def delete_event_stream(urls: str, ca_file: Path | None = None) -> None:
    """Also deletes the consumers and checkpoints, so the relays republish their outboxes."""
    context = tls.create_nats_context(ca_file)
    async with await nats.connect(urls.split(","), tls=context, error_cb=_log_error) as client:
        with suppress(NotFoundError):
            await client.jetstream().delete_stream(STREAM_NAME)


def _parse_museum_id(subject: str) -> str:
    return subject.rpartition(".")[2]


async def _log_error(error: Exception) -> None:
    log.warning("the connection to NATS failed", error=repr(error))
