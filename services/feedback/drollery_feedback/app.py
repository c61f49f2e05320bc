"""Wires the feedback service."""

from drollery_core.runtime.lifecycle import ServiceContext, ServiceDefinition
from drollery_feedback.repository import open_sessions
from drollery_feedback.servicer import FeedbackServicer


async def start(context: ServiceContext) -> ServiceDefinition:
    sessions = await open_sessions(context.database)
    return ServiceDefinition([FeedbackServicer(context, sessions)])
