"""Wires the propagation service."""

from drollery_core.runtime.lifecycle import ServiceContext, ServiceDefinition
from drollery_propagation.servicers.propagation import PropagationServicer
from drollery_propagation.servicers.suggestions import SuggestionServicer


async def start(context: ServiceContext) -> ServiceDefinition:
    return ServiceDefinition(
        [PropagationServicer(context.clients), SuggestionServicer(context.clients)]
    )
