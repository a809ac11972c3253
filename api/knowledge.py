"""The routes of the taxonomy, concepts and triples."""

from fastapi import APIRouter

router = APIRouter()
