"""What the routes share."""

from typing import Annotated, Any

import orjson
from fastapi import Query, Response

from harvest.questions.answering import LONGEST_QUESTION

Text = Annotated[str | None, Query(max_length=LONGEST_QUESTION)]


def reply(content: Any, status: int = 200) -> Response:
    """Replies are built from stored facts, so they skip validation; the models only describe them."""
    return Response(orjson.dumps(content), status, media_type="application/json")
