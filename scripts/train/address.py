"""Tells whether a French sentence says tu or vous."""

import re
import unicodedata
from collections.abc import Iterable
from enum import Enum


class Address(Enum):
    NONE = "none"
    VOUS = "vous"
    TU = "tu"
    BOTH = "both"


TU_WORDS = re.compile(
    r"(?<!\w)(tu|toi|te|ta|tes|(?<!le )(?<!un )(?<!ce )(?<!du )ton|l[ae]s? tien\w*)(?!\w)"
    r"|(?<![\w-])t'|-t'"
)
VOUS_WORDS = re.compile(
    r"\b((?<!rendez-)vous|votre|vos|vôtres?|(?!chez\b|assez\b|nez\b|rez\b|rendez-vous)\w+ez)\b"
    r"|(?:^|ne |[,;] )(?:re)?(?:dites|faites)\b"
)
# The first word of a clause, past a negation and the pronouns that follow it.
CLAUSE_OPENER = re.compile(
    r"(?:^|[,;:!.«] |\b(?=(?:mais|puis|alors|donc) ))(?:(?:et|ou|mais|puis|alors|donc) )?"
    r"(?:n(?:e |')(?:(?:me|le|la|les|lui|leur|nous|y|en) |[ml]')*)?(\w+)(?![\w']|-(?:je|t-|il|on))"
)
IRREGULAR_IMPERATIVES = re.compile(
    r"va|vas|aie|sois|sache|dis|(re|dé)?fais|\w*viens|\w*tiens|\w*prends|bois|crois|vois|reçois"
    r"|assieds|assois|fuis|souris|ris|\w*[aeo]ins|résous|meurs|couds"
)
LOOK_ALIKES = re.compile(
    r"[cdjlmns]e|[cdlms]es|nos|nous|tous|certains|dans|sans|sous|vers|près|très|plus|moins|pas|suis"
    r"|contre|comme|peine|marie|aïe|\w*(dre|ire|ttre|ître|ivre)(?<!tire)"
)


def without_accents(word: str) -> str:
    return unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()


class AddressReader:
    """A bare imperative says tu with no pronoun. It is known by its vous form in the same texts."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.vous_stems = {
            without_accents(stem)
            for text in texts
            for stem in re.findall(r"(\w+)ez\b", text.lower())
        }

    def is_imperative(self, word: str) -> bool:
        if LOOK_ALIKES.fullmatch(word) or not word.endswith(("e", "s", "va")):
            return False
        stem = without_accents(word)[:-1]
        if word.endswith("e"):  # ferme, jette, essaie
            stems = [stem, re.sub(r"([lt])\1$", r"\1", stem), re.sub("i$", "y", stem)]
        else:  # attends, finis, lis, sors, dors, écris
            stems = [stem + link for link in ("", "ss", "s", "t", "m", "v")]
        return bool(IRREGULAR_IMPERATIVES.fullmatch(word) or self.vous_stems.intersection(stems))

    def read(self, french: str, imperatives: bool = True) -> Address:
        text = re.sub(r"\ballez, |, allez\b(?!-)", "", french.lower())  # "come on", to anyone
        tu = bool(TU_WORDS.search(text))
        if VOUS_WORDS.search(text):
            return Address.BOTH if tu else Address.VOUS
        if imperatives and text.endswith((".", "!", "?")):
            tu = tu or any(map(self.is_imperative, CLAUSE_OPENER.findall(text)))
        return Address.TU if tu else Address.NONE
