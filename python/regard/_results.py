"""What a translator returns: plain values that can be compared and pickled."""

import html
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

Content = TypeVar("Content", str, bytes)


@dataclass(frozen=True)
class TranslationWarning:
    kind: str
    """A stable name, such as "untranslated"."""
    message: str
    line: int | None = None
    """In a document, from 1."""


class Word(NamedTuple):
    """It is `whole[begin:end]` of the source or of the translation."""

    text: str
    begin: int
    end: int


@dataclass(frozen=True)
class Alignment:
    source: tuple[Word, ...]
    target: tuple[Word, ...]
    links: tuple[tuple[int, int], ...]
    """The numbers of a source word and of a target word that translates it."""

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The links as words, such as ("red", "rouge")."""
        return [(self.source[i].text, self.target[j].text) for i, j in self.links]


@dataclass(frozen=True)
class Translation:
    text: str
    confidence: float
    """From 0 to 1."""
    warnings: tuple[TranslationWarning, ...] = ()
    alternatives: tuple[str, ...] = ()
    alignment: Alignment | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Document(Generic[Content]):
    content: Content
    warnings: tuple[TranslationWarning, ...]


@dataclass(frozen=True)
class FileSummary:
    flagged: int
    """Segments with a warning."""
    added: int
    changed: int
    removed: int
    corrections: int
    """Blocks that a person wrote, and that were kept."""
    to_review: int
    outdated: tuple[str, ...]
    """With `check`, a line for each thing that is missing or stale."""


@dataclass(frozen=True)
class Explorer:
    """The attention explorer: one page that needs no network. A notebook shows it inline."""

    html: str = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and keys apart from the notebook's.
        return (
            '<iframe title="Attention explorer" sandbox="allow-scripts" '
            f'style="width: 100%; height: 900px; border: 0" srcdoc="{html.escape(self.html)}">'
            "</iframe>"
        )
