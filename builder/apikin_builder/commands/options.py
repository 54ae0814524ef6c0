"""The options that every command which builds an index takes."""

import functools
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

import click

from apikin_builder.settings import MAX_ASSIGN, MAX_CLUSTERS, MAX_TOPICS, Settings
from apikin_core.errors import ApikinError
from apikin_core.store.layout import Kind

_DEFAULTS = Settings()
_BY_SIZE = "from the catalogue's size"


def _parse_kinds(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> object:
    pairs = [text.rpartition("=") for text in texts]
    if not all(name and kind in get_args(Kind) for name, _, kind in pairs):
        raise click.BadParameter(f"use ATTR=KIND, where KIND is {', '.join(get_args(Kind))}")
    return tuple((name, kind) for name, _, kind in pairs)


_OPTIONS = [
    click.option(
        "--topics",
        type=click.IntRange(2, MAX_TOPICS),
        show_default=_BY_SIZE,
        help="Number of topics.",
    ),
    click.option(
        "--assign",
        type=click.IntRange(1, MAX_ASSIGN),
        default=_DEFAULTS.assign,
        show_default=True,
        help="Topics assigned to each item.",
    ),
    click.option(
        "--minsup", type=click.IntRange(1), show_default=_BY_SIZE, help="Least items in a pattern."
    ),
    click.option(
        "--topic-model",
        type=click.Choice(["ctm", "lda"]),
        default=_DEFAULTS.topic_model,
        show_default=True,
        help="A Correlated Topic Model, or gensim's LDA.",
    ),
    click.option(
        "--taxonomy",
        type=click.Path(path_type=Path),
        help="A file or folder of child,parent CSV, SKOS or RDFS/OWL.",
    ),
    click.option(
        "--kind",
        "kinds",
        metavar="ATTR=KIND",
        multiple=True,
        callback=_parse_kinds,
        help="Make an attribute numeric, categorical or semantic, whatever was inferred.",
    ),
    click.option(
        "--clusters",
        type=click.IntRange(1, MAX_CLUSTERS),
        show_default=_BY_SIZE,
        help="Number of clusters for the strategy damask.",
    ),
    click.option(
        "--usage",
        type=click.Path(path_type=Path),
        help='JSON Lines of "ids" used together, with an optional "text" saying what for.',
    ),
    click.option(
        "--encoder",
        metavar="minilm|DIR",
        help="Add sentence vectors: from MiniLM, downloaded once, or from an ONNX model's folder.",
    ),
    click.option(
        "--seed",
        type=click.IntRange(0, 2**32 - 1),
        default=_DEFAULTS.seed,
        show_default=True,
        help="The same input and seed give the same answers.",
    ),
    click.option("--exclude", metavar="GLOB", multiple=True, help="Leave out matching files."),
    click.option("--skip-invalid", is_flag=True, help="Go on without what cannot be read."),
    click.option(
        "--scheduler",
        metavar="ADDRESS",
        help="Run the parallel stages on this Dask cluster, whose workers share these files.",
    ),
]


def build_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, pass them as `settings`, and show expected failures as one message."""

    @functools.wraps(command)
    def with_settings(**options: Any) -> None:
        settings = Settings(**{field.name: options.pop(field.name) for field in fields(Settings)})
        try:
            command(settings=settings, **options)
        except ApikinError as error:
            raise click.ClickException(printable(str(error))) from None

    return functools.reduce(lambda inner, option: option(inner), reversed(_OPTIONS), with_settings)


def printable(message: str) -> str:
    """File names and ids may hold control characters, which a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in message)
