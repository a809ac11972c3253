"""Every route of the OpenAPI file, under generated requests."""

import os
from contextlib import nullcontext

import schemathesis
from harvest_api.app import create_app
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from harvest.jobs.settings import JobSettings

KEY = {"X-API-Key": "secret"}
EXAMPLES = 50 if "HARVEST_TEST_LONG" in os.environ else 4
CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]


def test_no_generated_request_gets_a_server_error_or_a_reply_of_another_shape(kb_copy, tmp_path):
    app = create_app(str(kb_copy), may_edit=True, api_key="secret", jobs=JobSettings(tmp_path / "files"))
    app.router.lifespan_context = lambda _: nullcontext()  # no supervisor, so no generated job is run
    schema = schemathesis.openapi.from_asgi("/openapi.json", app, headers=KEY)
    operations = [result.ok() for result in schema.get_all_operations()]
    assert {"/ask", "/check", "/table", "/export", "/files", "/jobs", "/teaching"} <= {each.path for each in operations}
    for operation in operations:

        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
        @given(st.one_of([operation.as_strategy(mode) for mode in schemathesis.GenerationMode]))
        def check(case):
            case.call_and_validate(headers=KEY, checks=CHECKS)

        check()
