"""What the routes share."""

from typing import Annotated, Any

import orjson
from fastapi import Query, Response

from harvest.questions.answering import LONGEST_QUESTION
from harvest.questions.context import LONGEST_CONTEXT

LONGEST_ID = 4000  # characters in an entity's id, or in a place in a list
Text = Annotated[str | None, Query(max_length=LONGEST_QUESTION)]
Given = Annotated[str, Query(max_length=LONGEST_QUESTION)]
Context = Annotated[
    str | None, Query(max_length=LONGEST_CONTEXT, description="Text that says which namesake is meant.")
]
Id = Annotated[str | None, Query(max_length=LONGEST_ID, description="An entity's id.")]
After = Annotated[str | None, Query(max_length=LONGEST_ID, description="The `next` of the page before.")]


def reply(content: Any, status: int = 200) -> Response:
    """Replies are built from stored facts, so they skip validation; the models only describe them."""
    return Response(orjson.dumps(content), status, media_type="application/json")
