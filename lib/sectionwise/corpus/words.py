"""Words as the overlap features and the checks count them."""

import re
from functools import lru_cache

import Stemmer

_WORD = re.compile(r"[^\W\d_]+")
_STEMMER = Stemmer.Stemmer("english")
# A summary's word for what an abstract calls something else.
_SYNONYMS = {
    "trial": "studi", "rct": "studi", "rcts": "studi", "particip": "peopl", "patient": "peopl", "mortal": "death",
    "die": "death", "advers": "side", "unwant": "side", "certainti": "qualiti", "random": "randomis",
}  # fmt: skip
FUNCTION_WORDS = frozenset(
    """a about also an and any are as at be been between both but by can did do does for from had has have
    how however if in into is it its of on or our s such than that the their them there these they this those
    to was we were what when whether which while who with""".split()
)


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def content_stems(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word not in FUNCTION_WORDS]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    stemmed: str = _STEMMER.stemWord(word)
    return _SYNONYMS.get(stemmed, stemmed)
