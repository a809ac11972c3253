"""The routes of the page and the pattern workbench."""

from fastapi import APIRouter

router = APIRouter()
