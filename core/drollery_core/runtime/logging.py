"""JSON logging, with the trace id of the request that caused each entry."""

import logging

import structlog
from structlog.typing import EventDict, Processor

from drollery_core.auth.context import get_trace_id

log: structlog.stdlib.BoundLogger = structlog.get_logger("drollery")


def configure_logging(level: str) -> None:
    processors: list[Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.contextvars.merge_contextvars,
        _add_trace,
        structlog.processors.format_exc_info,
    ]
    structlog.configure(
        [*processors, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.make_filtering_bound_logger(level),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            structlog.processors.JSONRenderer(), foreign_pre_chain=processors
        )
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("drollery").setLevel(level.upper())


def _add_trace(_logger: object, _level: str, entry: EventDict) -> EventDict:
    if trace := get_trace_id():
        entry["trace"] = trace
    return entry
