"""Abbreviations in a text, and whether the text explains them."""

import re

from sectionwise.corpus.numbers import plain

# A lay reader is taken to know these.
EVERYDAY = frozenset("AIDS COVID DNA EU GP HIV NHS OK TV UK UN US USA USD GBP EUR UV DVD CD SMS IQ".split())
_ABBREVIATION = re.compile(
    r"(?<![\w./@])(?![IVX]+\b)([a-z]?[A-Z][a-z]?[A-Z][A-Za-z]{0,5}?)(?:s|(?<=RCT)S)?(?![\w/@]|\.\w)"
)


def find_abbreviations(text: str) -> list[str]:
    """Words of two to eight letters, mostly capitals, in the singular: RCT, QoL, mRNA. Not Roman numerals."""
    found = (match[1] for match in _ABBREVIATION.finditer(plain(text)))
    return [word for word in dict.fromkeys(found) if 2 * sum(map(str.isupper, word)) > len(word)]


def explains(text: str, term: str) -> bool:
    """Whether the text has "long form (TERM)", "TERM (a gloss)", "known as TERM" or "TERM is a …"."""
    word = rf"\b{re.escape(term)}s?\b"
    forms = (
        rf"[(\[](?:[^()\[\]]{{0,60}}[,;] |or |\W?)(?:[\w-]+[-/])?{word}[\w /'-]{{0,20}}[)\],;:]",
        rf"{word}[\w'-]*(?: \w+)? ?[(\[](?![^()]{{0,12}}\d)[^()]{{8}}",
        rf"(?:known as|called|termed|referred to as|abbreviated(?: to| as)?|, or) (?:an? |the )?\W?{word}",
        rf"{word},? (?:\w+ )?(?:which )?(?:is an?|is the|are an?|stands for|means|refers to)\b",
    )
    return any(re.search(form, plain(text)) for form in forms)
