"""One colour and one short name for each section, wherever it is shown."""

from sectionwise.corpus.records import SECTION_NAMES

# Okabe and Ito's colour-blind-safe palette.
COLOURS = dict(
    zip(SECTION_NAMES, ("#56B4E9", "#E69F00", "#CC79A7", "#F0E442", "#0072B2", "#009E73", "#D55E00"), strict=True)
)
SHORT_NAMES = dict(
    zip(
        SECTION_NAMES,
        ("Background", "Objectives", "Search", "Selection", "Analysis", "Results", "Conclusions"),
        strict=True,
    )
)


def tint(section: str, strength: float = 0.25) -> str:
    """The section's colour mixed with white, to go behind text."""
    channels = bytes.fromhex(COLOURS[section][1:])
    return "#" + bytes(round(255 - strength * (255 - channel)) for channel in channels).hex()
