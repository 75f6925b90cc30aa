"""Cochrane-Sections: aligning, labelling, checking and exporting plain-language summaries."""
