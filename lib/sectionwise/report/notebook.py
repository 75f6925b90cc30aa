"""How tables and figures appear in the notebooks."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

import pandas as pd
from IPython.display import HTML, Image, Markdown, display

from sectionwise.report.summaries import DRAFT
from sectionwise.runtime.files import packaged

_NOTHING = "*Nothing to show: this run has no data for it.*"
_PUBLISHED = "*This run has no data for it. Below is the project's own `{}`, **from the real corpus**.*"


def show(result: pd.DataFrame | Path | None, published: str = "") -> HTML | Image | Markdown:
    """A saved figure, or a table with each interval folded into its value: "91.2 (89.5–92.8)".

    `published` names the package's table or figure to show, under a notice, where the run has none of its own.
    """
    if isinstance(result, Path):
        return Image(data=result.read_bytes())
    if result is None or result.empty:
        if not published:
            return Markdown(_NOTHING)
        display(Markdown(_PUBLISHED.format(published)))
        path = packaged(published)
        return show(pd.read_csv(path) if path.suffix == ".csv" else path)
    table = result.convert_dtypes().astype(object)
    for name in [column.removesuffix("_low") for column in result.columns if column.endswith("_low")]:
        values = result[[name, f"{name}_low", f"{name}_high"]].to_numpy()
        table[name] = [None if pd.isna(value) else f"{value} ({low}–{high})" for value, low, high in values]
        table = table.drop(columns=[f"{name}_low", f"{name}_high"])
    return HTML(table.where(table.notna(), "").to_html(index=table.index.name is not None))


def browse(summaries: pd.DataFrame, columns: Sequence[str], most: int = 12) -> HTML:
    """Articles that fold open to show these texts side by side."""
    cells = '<div style="flex:1;min-width:14rem"><b>{}</b><p>{}</p></div>'
    parts = [
        f"<details{' open' * (at == 0)}><summary>{escape(str(row['title'] or row['id']))}</summary>"
        '<div style="display:flex;flex-wrap:wrap;gap:1.2rem" class="tex2jax_ignore mathjax_ignore">'
        + "".join(cells.format(escape(column), escape(row[column])) for column in columns)
        + "</div></details>"
        for at, row in enumerate(summaries.fillna("").head(most).to_dict("records"))
    ]
    return HTML(f"<p><b>{DRAFT}</b></p>{''.join(parts)}")
