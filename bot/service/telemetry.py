"""Logs and metrics. Neither ever holds a secret or a user's text."""

import logging
import sys
import traceback
from functools import cache
from typing import Any

import structlog
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

log = structlog.get_logger()


def log_as_json() -> None:
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso"),
            structlog.processors.JSONRenderer(),
        ],
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_FromLibraries()], force=True)


def crash_site(error: BaseException) -> dict[str, Any]:
    """An exception's message can quote a comment, so only its type and place are logged."""
    frames = traceback.extract_tb(error.__traceback__)[-6:]
    return {"error": type(error).__name__, "stack": [f"{f.filename}:{f.lineno}" for f in frames]}


class _FromLibraries(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        message = str(record.msg).partition("\n")[0]
        log.warning(message, logger=record.name, **(crash_site(error) if error else {}))


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        own: dict[str, Any] = {"namespace": "followup", "registry": self.registry}
        # `labels` is slow next to `inc`, so it is cached where the label has few values.
        self.deliveries = cache(
            Counter("deliveries", "Webhooks received.", ["result"], **own).labels
        )
        self.events = cache(
            Counter("events", "Queued events that ended.", ["outcome"], **own).labels
        )
        self.fired = Counter("rules_fired", "Times a rule fired.", ["rule", "mode"], **own)
        self.calls = cache(
            Counter("api_calls", "Requests to GitHub.", ["method", "status"], **own).labels
        )
        self.rule_faults = Counter("rules_load_failures", "Rules files found broken.", **own)
        self.depth = Gauge("queue_depth", "Events not finished yet.", **own)
        self.failed = Gauge("queue_failed", "Events that failed and can be retried.", **own)
        self.age = Gauge("queue_age_seconds", "Age of the oldest unfinished event.", **own)
        self.quota = Gauge("rate_limit_remaining", "Requests left.", ["installation"], **own)
        self.llm_calls = Counter("llm_calls", "Calls to the language model.", **own)
        self.llm_tokens = Counter("llm_tokens", "Tokens that those used.", ["kind"], **own)
        self.llm_failures = Counter("llm_failures", "Questions left unanswered.", ["cause"], **own)
        self.time_to_reply = Histogram(
            "time_to_reply_seconds",
            "From a webhook's arrival to its comment.",
            buckets=(0.25, 0.5, 1, 2, 5, 15, 60, 300, 3600),
            **own,
        )
