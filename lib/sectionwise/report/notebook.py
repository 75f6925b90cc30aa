"""How tables and figures appear in the notebooks."""

from pathlib import Path

import pandas as pd
from IPython.display import HTML, Image, Markdown

_NOTHING = "*Nothing to show: this run has no data for it.*"


def show(result: pd.DataFrame | Path | None) -> HTML | Image | Markdown:
    """A saved figure, or a table with each interval folded into its value: "91.2 (89.5–92.8)"."""
    if isinstance(result, Path):
        return Image(data=result.read_bytes())
    if result is None or result.empty:
        return Markdown(_NOTHING)
    table = result.convert_dtypes().astype(object)
    for name in [column.removesuffix("_low") for column in result.columns if column.endswith("_low")]:
        values = result[[name, f"{name}_low", f"{name}_high"]].to_numpy()
        table[name] = [None if pd.isna(value) else f"{value} ({low}–{high})" for value, low, high in values]
        table = table.drop(columns=[f"{name}_low", f"{name}_high"])
    return HTML(table.where(table.notna(), "").to_html(index=table.index.name is not None))
