"""An offline translator that shows its attention.

>>> import regard
>>> regard.Translator().translate("The door is open.").text
'La porte est ouverte.'
"""

from regard._attention import Attention
from regard._core import Error, UsageError
from regard._core import version as __version__
from regard._results import (
    Alignment,
    Document,
    Explorer,
    FileSummary,
    Translation,
    TranslationWarning,
    Word,
)
from regard._translator import Translator

__all__ = [
    "Alignment",
    "Attention",
    "Document",
    "Error",
    "Explorer",
    "FileSummary",
    "Translation",
    "TranslationWarning",
    "Translator",
    "UsageError",
    "Word",
    "__version__",
]
