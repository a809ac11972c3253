"""Prometheus metrics. Several workers share them through the folder that PROMETHEUS_MULTIPROC_DIR names."""

import os
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        requests = Histogram(
            "harvest_request_seconds", "Time to reply.", ("route", "status"), buckets=SECONDS, registry=registry
        )
        questions = Counter("harvest_questions", "Questions, answered or why not.", ("outcome",), registry=registry)
        self._requests, self._questions = cache(requests.labels), cache(questions.labels)
        self.versions = Counter("harvest_versions_opened", "Versions of the store opened.", registry=registry)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests(route, status).observe(seconds)

    def count_question(self, why: str | None) -> None:
        self._questions(why or "answered").inc()

    def text(self) -> bytes:
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(self._registry)
        MultiProcessCollector(shared := CollectorRegistry())
        return generate_latest(shared)
