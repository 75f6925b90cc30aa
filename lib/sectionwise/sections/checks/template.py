"""Cochrane's 2022 template for plain-language summaries."""

import re
from collections.abc import Iterator

from sectionwise.corpus.dates import find_dates
from sectionwise.corpus.headings import heading_key
from sectionwise.corpus.records import Review, Section
from sectionwise.metrics.readability import count_words
from sectionwise.sections.labels import Comparison, Finding

FEWEST_WORDS, MOST_WORDS = 400, 850
KEY_MESSAGES = "Key messages"
UP_TO_DATE = "How up to date is this evidence?"
# Each heading, and the spellings of it that published summaries use (as `heading_key` gives them).
HEADINGS = {
    KEY_MESSAGES: r"key messages?",
    "What did we want to find out?": r"what (did|do) we (want|aim) to (find out|find|know)",
    "What did we do?": r"what (did we do|we did)",
    "What did we find?": r"what (\w+ )?(did we find|we found)( out)?",
    "What are the limitations of the evidence?": (
        r"(what (are|were) the )?(main )?limitations (of|to|in) (the|this|our) evidence"
    ),
    UP_TO_DATE: r"how (up to date|current) is (this|the|our) (evidence|review)",
}
_BULLET = re.compile(r"[^\w\s(\"'‘“]|\d\d?[.)]\s")


def _is(name: str, heading: str | None) -> bool:
    return bool(heading and re.fullmatch(HEADINGS[name], heading_key(heading)))


def _missing_headings(review: Review) -> list[str]:
    return [name for name in HEADINGS if not any(_is(name, heading) for heading in review.pls_headings)]


def follows_template(review: Review) -> bool:
    """Whether a summary has most of the template's headings."""
    return len(_missing_headings(review)) <= len(HEADINGS) // 3


def has_key_messages(review: Review) -> bool:
    """The template's mark, which some earlier house styles share."""
    return KEY_MESSAGES not in _missing_headings(review)


def template_findings(item: Comparison) -> Iterator[Finding]:
    review = item.review
    texts = (*review.pls_headings, *(sentence.text for sentence in review.pls))
    words = sum(map(count_words, texts))
    if not FEWEST_WORDS <= words <= MOST_WORDS:
        yield Finding(
            "template",
            None,
            None,
            f"The summary has {words} words; the template asks for {FEWEST_WORDS} to {MOST_WORDS}.",
        )
    missing = _missing_headings(review)
    for name in missing:
        yield Finding("template", None, None, f"The template's heading “{name}” is missing.")
    if KEY_MESSAGES not in missing and not 2 <= (count := _count_key_messages(review)) <= 3:
        first = next((row for row, sentence in enumerate(review.pls) if _is(KEY_MESSAGES, sentence.heading)), None)
        yield Finding(
            "template", first, None, f"The template asks for two or three key messages; the summary has {count}."
        )
    dating = [
        sentence.text
        for sentence, label in zip(review.pls, item.labels, strict=True)
        if label.section == Section.SEARCH
        or _is(UP_TO_DATE, sentence.heading)
        or re.search(r"search|up.to.date|current", sentence.text)
    ]
    if not any(find_dates(text) for text in (*dating, *review.pls_headings)):
        yield Finding("template", None, None, "The summary gives no month and year for the search.")


def _count_key_messages(review: Review) -> int:
    """Bullets if there are any, else paragraphs, else sentences."""
    sentences = [sentence for sentence in review.pls if _is(KEY_MESSAGES, sentence.heading)]
    bullets = sum(bool(_BULLET.match(sentence.text)) for sentence in sentences)
    paragraphs = sum(sentence.opens_paragraph for sentence in sentences)
    return bullets or (paragraphs if paragraphs > 1 else len(sentences))
