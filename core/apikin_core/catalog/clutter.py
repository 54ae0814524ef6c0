"""Tells a broken description from a file that was never one, such as a Helm template."""

import re

from apikin_core.catalog.document import Document
from apikin_core.errors import DescriptionError

# Any other suffix that is read at all, such as .wsdl, says what the file was meant to be.
_SHARED_SUFFIXES = (".json", ".yaml", ".yml", ".xml", ".txt")
_TELLING_NAME = re.compile(r"(?:openapi|swagger|asyncapi)\.\w+$", re.I)
_MARKS = re.compile(
    rb"""
      ^["']?(?:openapi|swagger|asyncapi)["']?[ \t]*:?[ \t]*["']?\d  # YAML, at the margin
    | ^(?:paths|channels):
    | ["'](?:openapi|swagger|asyncapi)["']\s*:?\s*["']?\d
    | "paths"\s*:\s*\{\s*"/
    | operationId | input_?[Ss]chema
    | schemas\.xmlsoap\.org/wsdl | w3\.org/(?:ns|2006/01)/wsdl | <definitions>
    """,
    re.M | re.X,
)
_RECORDS = re.compile(rb"""\s*\[\s*\{|\s*\{[^\r\n]*\}[ \t]*\n+\{""")  # an array, or one a line
_RECORD_KEY = re.compile(rb"""["'](?:id|name)["']\s*:""", re.I)
_PARSER_GAVE_UP = re.compile(r"\blimit o[fn] |cut short")
_SEARCHED_BYTES = 2**20  # at each end: sorted keys put the version last


def is_clutter(document: Document, error: DescriptionError) -> bool:
    """Whether a file that does not parse is plainly something other than a description."""
    if not document.found or document.suffix not in _SHARED_SUFFIXES:
        return False
    if _TELLING_NAME.search(document.name) or _PARSER_GAVE_UP.search(error.cause):
        return False  # what it is may be said in the part that is missing or was not reached
    content = document.content
    ends = content[:_SEARCHED_BYTES] + content[_SEARCHED_BYTES:][-_SEARCHED_BYTES:]
    text = ends.translate(None, b"\0\xef\xbb\xbf\xfe\xff").replace(b"\r", b"\n")  # any encoding
    return not (_MARKS.search(text) or (_RECORDS.match(text) and _RECORD_KEY.search(text)))
