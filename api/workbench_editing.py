"""The routes that read and change corrections, and who may use them."""

import ipaddress
from collections.abc import Iterable
from dataclasses import asdict
from urllib.parse import urlsplit

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from harvest.corrections.notation import Correction, make_correction
from harvest.workbench import correcting

from . import workbench_models as models
from .replies import reply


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
    """The name matters as well as the peer: another site can point its own name at loopback, and a proxy is on it."""
    try:
        host = urlsplit(f"//{request.headers.get('host', '')}").hostname
    except ValueError:
        return False
    is_relayed = "x-forwarded-for" in request.headers or "forwarded" in request.headers
    return bool(request.client and _is_loopback(request.client.host)) and _is_loopback(host) and not is_relayed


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


router = APIRouter(
    dependencies=[Depends(check_editor)], responses={status: {"model": models.Problem} for status in (400, 403)}
)


def _listed(corrections: Iterable[Correction]) -> Response:
    return reply({"corrections": [asdict(correction) for correction in corrections]})


@router.get("/corrections", response_model=models.Corrections)
def list_corrections(request: Request) -> Response:
    """Only editors may read them, since they name what was meant to be forgotten."""
    return _listed(correcting.corrections_of(request.app.state.answerer.store))


@router.post("/corrections", response_model=models.Corrections)
def correct(request: Request, given: models.Correction) -> Response:
    """Gives what was recorded, with names as the store has them."""
    return _listed(correcting.correct(request.app.state.answerer.store, make_correction(given.action, given.arguments)))


@router.post("/corrections/undo", response_model=models.Corrections)
def undo(request: Request, given: models.Correction) -> Response:
    """Gives the corrections that are left."""
    correcting.undo(request.app.state.answerer.store, make_correction(given.action, given.arguments))
    return list_corrections(request)
