"""Prometheus metrics. The client library adds the process's memory and CPU time."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

request_seconds = Histogram(
    "drollery_http_request_seconds",
    "HTTP requests, by the route's pattern",
    ["method", "route", "status"],
    buckets=_BUCKETS,
)
call_seconds = Histogram(
    "drollery_call_seconds", "gRPC calls served", ["method", "code"], buckets=_BUCKETS
)
event_seconds = Histogram(
    "drollery_event_seconds", "Events handled", ["consumer", "outcome"], buckets=_BUCKETS
)
relayed_events = Counter(
    "drollery_events_relayed", "Events sent from an outbox to NATS", ["source"]
)
transient_errors = Counter(
    "drollery_outages", "Attempts that failed with a transient error", ["error"]
)
queued_events = Gauge("drollery_queue_length", "Events that are not yet acknowledged", ["consumer"])
dead_letters = Gauge("drollery_parked_work", "Dead-lettered events", ["consumer"])
