"""Wires the search service."""

from drollery_core.messaging.consumer import Subscription
from drollery_core.runtime.lifecycle import ServiceContext, ServiceDefinition
from drollery_core.stubs.events_pb2 import PageDescribed
from drollery_search.index_sync import PictureReplica
from drollery_search.servicer import SearchServicer


async def start(context: ServiceContext) -> ServiceDefinition:
    replica = PictureReplica(context, "search")
    await replica.load()
    return replica.create_service(
        PageDescribed,
        [SearchServicer(replica, context.clients)],
        [Subscription("report", PageDescribed, replica.handle_page_described)],
    )
