"""The routes that read and change corrections, and who may use them."""

import ipaddress
from collections.abc import Callable
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel, Field

from harvest.corrections.notation import make_correction
from harvest.errors import NothingMatches
from harvest.workbench import correcting

from .replies import reply

LONGEST_ARGUMENT, MOST_ARGUMENTS = 4000, 20
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")


def _is_loopback(host: str | None) -> bool:
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _is_cross_site(request: Request) -> bool:
    """Browsers say where a request comes from. Other clients send neither header, and are nobody's puppet."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


def _is_local(request: Request) -> bool:
    """The name matters as well as the peer: another site can point its own name at loopback, and a proxy is on it.

    A bare nginx adds no header of its own, but it speaks HTTP/1.0, which browsers and HTTP libraries do not.
    """
    headers = request.headers
    urls = [f"//{headers.get('host', '')}", *(headers[name] for name in ("origin", "referer") if name in headers)]
    try:
        hosts = [request.client.host if request.client else None, *(urlsplit(url).hostname for url in urls)]
    except ValueError:
        return False
    is_relayed = request.scope["http_version"] == "1.0" or any(name in headers for name in _PROXY_HEADERS)
    return all(map(_is_loopback, hosts)) and not is_relayed


def check_origin(request: Request) -> None:
    """Where there is an API key, the service has checked it before this."""
    if _is_cross_site(request):
        raise HTTPException(403, "Changes cannot be made from another site.")
    if not getattr(request.app.state, "api_key", None) and not _is_local(request):
        raise HTTPException(403, "Without an API key, changes can be made only on this machine, at localhost.")


def check_editor(request: Request) -> None:
    if not request.app.state.may_edit:
        raise HTTPException(403, "The service is read-only. Start it with --edit to make corrections.")
    check_origin(request)


class Typed(BaseModel):
    action: Literal["reject", "withdraw", "forget", "disable", "add"]
    arguments: list[Annotated[str, Field(max_length=LONGEST_ARGUMENT)]] = Field(max_length=MOST_ARGUMENTS)


class Change(Typed):
    entity: str | None = Field(None, max_length=LONGEST_ARGUMENT)
    force: bool = False


class Named(BaseModel):
    id: str = Field(max_length=LONGEST_ARGUMENT)


class Correction(Typed):
    id: str
    entity: str | None
    title: str | None
    url: str | None
    is_applied: bool


class Hides(BaseModel):
    facts: int
    triples: int
    sentences: int
    documents: int
    is_exact: bool
    names: list[str]
    spared: list[dict[str, str]]
    examples: list[str]


class Made(BaseModel):
    corrections: list[Correction]
    hides: Hides


class InForce(BaseModel):
    corrections: list[Correction]
    trouble: str | None


class Undone(InForce):
    undone: list[Correction]
    needs_run: bool


class Refusal(BaseModel):
    detail: str
    near: list[str] = []


router = APIRouter(
    dependencies=[Depends(check_editor)], responses={status: {"model": Refusal} for status in (400, 403)}
)


def _made(act: Callable[..., dict[str, Any]], request: Request, given: Change) -> Response:
    typed = make_correction(given.action, given.arguments)
    try:
        return reply(act(request.app.state.answerer.store, typed, given.entity, given.force))
    except NothingMatches as error:
        return reply({"detail": error.reason, "near": error.near}, 400)


@router.get("/corrections", response_model=InForce)
def list_corrections(request: Request) -> Response:
    """Only editors may read them, since they name what was meant to be forgotten."""
    return reply(correcting.listed(request.app.state.answerer.store))


@router.post("/corrections", response_model=Made)
def correct(request: Request, given: Change) -> Response:
    """Gives what was recorded, with names as the store has them, and how much that hides."""
    return _made(correcting.correct, request, given)


@router.post("/corrections/preview", response_model=Made)
def preview(request: Request, given: Change) -> Response:
    """Gives the same, and records nothing."""
    return _made(correcting.preview, request, given)


@router.post("/corrections/undo", response_model=Undone)
def undo(request: Request, given: Named | Typed) -> Response:
    """Gives the corrections that are left. Naming one by its id makes the request safe to repeat."""
    store = request.app.state.answerer.store
    which = given.id if isinstance(given, Named) else make_correction(given.action, given.arguments)
    return reply(correcting.undo(store, which) | correcting.listed(store))
