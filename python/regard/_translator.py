"""The translator. The work is done in C++; this gives it Python's manners."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, overload

from regard import _core
from regard._attention import Attention, Weights
from regard._calls import run
from regard._results import (
    Alignment,
    Content,
    Document,
    Explorer,
    FileSummary,
    Translation,
    TranslationWarning,
    Word,
)

PathName = str | os.PathLike[str]

# A long list goes to the model in parts, so that only its results are held whole.
TEXTS_AT_ONCE = 20_000

# A lock for each process, since a forked child may inherit one that is held.
_loading: dict[int, threading.Lock] = {}


def _checked(text: object, name: str = "the text") -> str:
    if not isinstance(text, str):
        advice = "; drop missing values first" if text is None or isinstance(text, float) else ""
        raise TypeError(f"{name} must be a str, not {type(text).__name__}{advice}")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise _core.UsageError(f"{name} is not valid Unicode: {error}") from None
    return text


def _listed(given: PathName | Iterable[PathName]) -> list[str]:
    return [os.fspath(one) for one in ([given] if isinstance(given, str | os.PathLike) else given)]


def _warnings(fields: Sequence[dict[str, Any]]) -> tuple[TranslationWarning, ...]:
    return tuple(TranslationWarning(**one) for one in fields)


def _alignment(fields: dict[str, Any], source: str, target: str) -> Alignment:
    def words(text: str, ranges: Sequence[tuple[int, int]]) -> tuple[Word, ...]:
        return tuple(Word(text[begin:end], begin, end) for begin, end in ranges)

    return Alignment(
        words(source, fields["source"]), words(target, fields["target"]), fields["links"]
    )


def _options(given: dict[str, Any]) -> _core.Options:
    options = _core.Options()
    choices = {"precision": _core.Precision, "formality": _core.Formality}
    for name, value in given.items():
        if value is None:
            continue
        if name in choices:
            members = choices[name].__members__
            if value not in members:
                raise _core.UsageError(f"{name} must be {' or '.join(members)}, not {value!r}")
            value = members[value]
        try:
            setattr(options, name, value)
        except TypeError:
            raise TypeError(f"{name} cannot be {value!r}") from None
    return options


def _path(name: PathName | None) -> str | None:
    """A file's absolute path, since a copy of the translator may load it from another folder."""
    if name is None:
        return None
    if not isinstance(name, str | os.PathLike):
        raise TypeError(f"expected the path of a file, not {name!r}")
    return os.path.abspath(name) if os.path.exists(name) else os.fspath(name)


class Translator:
    """A model with one choice of languages and options, which are those of the command line.

    The first use of a model downloads it. `model` may also be another Translator, whose loaded
    model this one then shares, but none of its other options. Any number of threads may use it at
    once. A pickled or forked copy loads the model again in its own process.
    """

    def __init__(
        self,
        model: "PathName | Translator | None" = None,
        *,
        to: str | None = None,
        from_: str | None = None,
        formality: Literal["formal", "informal"] | None = None,
        beam: int = 1,
        alternatives: int = 0,
        glossary: PathName | None = None,
        memory: PathName | Iterable[PathName] = (),
        prompt: str | None = None,
        raw: bool = False,
        adapter: PathName | None = None,
        precision: Literal["int8", "fp32"] | None = None,
        threads: int | None = None,
        draft: str | None = None,
    ) -> None:
        of_model: dict[str, Any] = {
            "adapter": _path(adapter),
            "precision": precision,
            "threads": threads,
            "draft": _path(draft) if draft and os.sep in draft else draft,
        }
        sharing = None
        if isinstance(model, Translator):
            if any(value is not None for value in of_model.values()):
                raise _core.UsageError(f"a shared model keeps its own {', '.join(of_model)}")
            sharing = model._native
            of_model = {name: model._options[name] for name in [*of_model, "model"]}
            of_model["model"] = of_model["model"] or (None if of_model["adapter"] else model.model)
        else:
            is_name = isinstance(model, str) and os.sep not in model and "." not in model
            of_model["model"] = model if is_name else _path(model)
        self._options: dict[str, Any] = of_model | {
            "to": to,
            "from_": from_,
            "formality": formality,
            "beam": beam,
            "alternatives": alternatives,
            "glossary": _path(glossary),
            "memory": [_path(name) for name in _listed(memory)],
            "prompt": prompt,
            "raw": raw,
        }
        self._load(sharing)

    def _load(self, sharing: _core.Translator | None = None) -> _core.Translator:
        options = _options(self._options)
        loaded = run(lambda call: _core.Translator(options, sharing, call))
        self._loaded: _core.Translator | None = loaded
        return loaded

    @property
    def _native(self) -> _core.Translator:
        with _loading.setdefault(os.getpid(), threading.Lock()):
            is_here = self._loaded is not None and self._loaded.is_in_this_process()
            return self._loaded if self._loaded and is_here else self._load()

    def __getstate__(self) -> dict[str, Any]:
        return {"_options": self._options, "_loaded": None}

    def __repr__(self) -> str:
        return f"<regard.Translator {self.model}, {self.source_language} to {self.target_language}>"

    @property
    def model(self) -> str:
        return self._native.model()

    @property
    def source_language(self) -> str:
        return self._native.languages()[0]

    @property
    def target_language(self) -> str:
        return self._native.languages()[1]

    @overload
    def translate(self, text: str, *, align: bool = False) -> Translation: ...  # type: ignore[overload-overlap]
    @overload
    def translate(self, text: Iterable[str], *, align: bool = False) -> list[Translation]: ...

    def translate(
        self, text: str | Iterable[str], *, align: bool = False
    ) -> Translation | list[Translation]:
        """Translates a text, line by line. A list gives the same results, several times faster."""
        if isinstance(text, str | bytes) or not isinstance(text, Iterable):
            return self.translate([_checked(text)], align=align)[0]
        if isinstance(text, Mapping) or getattr(text, "ndim", 1) > 1:
            raise TypeError(f"give one list or column of texts, not a {type(text).__name__}")
        texts = [_checked(one, f"text {index}") for index, one in enumerate(text)]
        native = self._native

        def work(call: _core.Call) -> list[Translation]:
            results = []
            for first in range(0, len(texts), TEXTS_AT_ONCE):
                part = texts[first : first + TEXTS_AT_ONCE]
                for source, fields in zip(part, native.translate(part, align, call), strict=True):
                    target, confidence, warnings, others, words = fields
                    alignment = _alignment(words, source, target) if align else None
                    results.append(
                        Translation(target, confidence, _warnings(warnings), others, alignment)
                    )
            return results

        return run(work)

    def align(self, text: str, translation: str) -> Alignment:
        """Links the words of a sentence to those of a translation that you already have."""
        native, pair = self._native, (_checked(text), _checked(translation, "the translation"))
        return _alignment(run(lambda call: native.align(*pair, call)), *pair)

    def translate_document(self, content: Content, format: str) -> Document[Content]:
        """Translates a file's content in a format such as "markdown", and keeps its markup."""
        native = self._native
        data = content.encode() if isinstance(content, str) else bytes(memoryview(content))
        result, warnings = run(lambda call: native.document(data, format, call))
        return Document(
            result.decode() if isinstance(content, str) else result, _warnings(warnings)
        )

    def translate_files(
        self,
        inputs: PathName | Iterable[PathName],
        output: PathName,
        *,
        format: str = "",
        encoding: str = "",
        include: str | Iterable[str] = (),
        columns: str | Iterable[str] = (),
        force: bool = False,
        resume: bool = False,
        check: bool = False,
    ) -> FileSummary:
        """Does what `regard -i INPUT -o OUTPUT` does; a second call updates the output.

        If some files are bad, the others are still written, and then an Error names them all.
        """
        native, paths, options = self._native, _listed(inputs), _core.FileOptions()
        options.output, options.format, options.encoding = output, format, encoding
        options.include, options.columns = _listed(include), _listed(columns)
        options.force, options.resume, options.check = force, resume, check
        summary, errors = run(lambda call: native.files(paths, options, call))
        if errors:
            raise _core.Error("\n".join(errors))
        return FileSummary(**summary)

    def attention(self, text: str, translation: str | None = None) -> list[Attention]:
        """Every head's weights, for each sentence. The model reads `translation` if it is given."""
        native, text = self._native, _checked(text)
        return [
            Attention(
                source,
                target,
                source_tokens,
                target_tokens,
                *(tuple(kind.view(Weights)) for kind in kinds),
            )
            for source, target, source_tokens, target_tokens, kinds in run(
                lambda call: native.attention(text, translation, call)
            )
        ]

    def explorer(self, text: str, translation: str | None = None) -> Explorer:
        """The page that `regard attention -o FILE.html` writes."""
        native, text = self._native, _checked(text)
        return Explorer(run(lambda call: native.explorer(text, translation, call)))
