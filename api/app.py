"""The HTTP service."""

from dataclasses import asdict
from importlib.metadata import version
from typing import Annotated

from fastapi import FastAPI, HTTPException, Query, Request, Response

from harvest.errors import HarvestError
from harvest.questions.answering import LONGEST_QUESTION, Answerer
from harvest.questions.listing import list_facts
from harvest.relations.relation import THRESHOLD
from harvest.store.opening import open_store

from . import knowledge, models, workbench
from .replies import Text, reply


def create_app(location: str) -> FastAPI:
    answerer = Answerer(open_store(location))
    catalogue = answerer.catalogue
    app = FastAPI(title="Harvest", version=version("fact-harvest"), docs_url=None, redoc_url=None)

    app.state.answerer = answerer
    app.state.may_edit = False
    app.include_router(knowledge.router)
    app.include_router(workbench.router)

    @app.exception_handler(HarvestError)
    async def refuse(_: Request, error: HarvestError) -> Response:
        return reply({"detail": str(error)}, 400)

    @app.get("/ask", response_model=models.Reply)
    async def ask(
        q: Annotated[str, Query(max_length=LONGEST_QUESTION)],
        limit: Annotated[int, Query(ge=1, le=models.MOST_ANSWERS)] = 5,
    ) -> Response:
        return reply(answerer.ask(q, limit))

    @app.post("/ask", response_model=models.Replies)
    def ask_many(batch: models.Batch) -> Response:
        return reply({"replies": [answerer.ask(question, batch.limit) for question in batch.questions]})

    @app.get("/facts", response_model=models.Facts)
    def facts(
        subject: Text = None,
        relation: Text = None,
        object: Text = None,
        min_confidence: Annotated[float, Query(ge=0, le=1)] = THRESHOLD,
        after: Text = None,
        limit: Annotated[int, Query(ge=1, le=models.LARGEST_PAGE)] = 100,
    ) -> Response:
        return reply(list_facts(answerer.store, subject, relation, object, min_confidence, after, limit))

    @app.get("/relations", response_model=models.Relations)
    def relations() -> Response:
        manifest = catalogue.manifest
        rows = [
            {
                "name": r.name,
                "wordings": r.wordings,
                "taught": r.name in manifest["taught"],
                "patterns": len(r.patterns),
                "facts": manifest["facts"][r.name],
            }
            for r in catalogue.relations
        ]
        return reply({"relations": rows})

    @app.get("/patterns", response_model=models.Patterns)
    def patterns(relation: Text = None) -> Response:
        chosen = [r for r in catalogue.relations if relation in (None, r.name)]
        if not chosen:
            raise HTTPException(404, f"There is no relation {relation}.")
        return reply({"patterns": [{"relation": r.name, **asdict(pattern)} for r in chosen for pattern in r.patterns]})

    @app.get("/health", response_model=models.Health)
    async def health() -> Response:
        return reply({"status": "ok", "version": catalogue.manifest["version"]})

    return app
