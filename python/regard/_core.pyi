import enum
from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

import numpy as np
import numpy.typing as npt

version: str

class Error(Exception): ...
class UsageError(Error, ValueError): ...

class Precision(enum.Enum):
    int8 = 0
    fp32 = 1

class Formality(enum.Enum):
    formal = 0
    informal = 1

class Options:
    model: str
    from_: str
    to: str
    precision: Precision
    beam: int
    threads: int
    raw: bool
    alternatives: int
    glossary: str
    adapter: str
    formality: Formality | None
    memory: Sequence[str]
    prompt: str
    draft: str

class FileOptions:
    output: str | PathLike[str]
    format: str
    encoding: str
    include: Sequence[str]
    columns: Sequence[str]
    force: bool
    resume: bool
    check: bool

class Call:
    def __init__(self, on_note: Callable[[str], None], /) -> None: ...
    def stop(self) -> None: ...

_Fields = dict[str, Any]

class Translator:
    def __init__(self, options: Options, sharing: Translator | None, call: Call) -> None: ...
    def is_in_this_process(self) -> bool: ...
    def model(self) -> str: ...
    def languages(self) -> tuple[str, str]: ...
    def translate(
        self, texts: Sequence[str], align: bool, call: Call, /
    ) -> Sequence[tuple[str, float, Sequence[_Fields], tuple[str, ...], _Fields]]: ...
    def align(self, text: str, target: str, call: Call, /) -> _Fields: ...
    def document(
        self, content: bytes, format: str, call: Call, /
    ) -> tuple[bytes, Sequence[_Fields]]: ...
    def files(
        self, inputs: Sequence[str | PathLike[str]], options: FileOptions, call: Call, /
    ) -> tuple[_Fields, Sequence[str]]: ...
    def attention(
        self, text: str, target: str | None, call: Call
    ) -> list[tuple[str, str, list[str], list[str], list[npt.NDArray[np.float32]]]]: ...
    def explorer(self, text: str, target: str | None, call: Call) -> str: ...
