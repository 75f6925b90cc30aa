"""Undoing the spaced punctuation of the BioLaySumm corpus: `Y . pestis ( EPT ) , 0 . 5`."""

import re

_SPACED_STOP = re.compile(r"\S \.(?: |$)")
_REPAIRS = (
    (r"(?<=\d) \. (?=\d)", "."),
    (r"(?<![\d.])(\d{1,3})((?: , \d{3})+)(?!\d)", lambda match: match[1] + match[2].replace(" , ", ",")),
    (r"\b([ei]) \. ([ge]) \.", r"\1.\2."),
    (r" (?=[.,;:?!)](?:\s|$))", ""),
    (r"\( ", "("),
)


def unspace(text: str) -> str:
    """Text in which most full stops have no space before them is returned as it is."""
    if 2 * len(_SPACED_STOP.findall(text)) <= len(re.findall(r"\.(?: |$)", text)):
        return text
    for pattern, repair in _REPAIRS:
        text = re.sub(pattern, repair, text)
    return text
