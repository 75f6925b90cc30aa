"""Every committed figure, drawn from a folder of results with no model and no corpus.

Run as `python -m sectionwise.report.figures RESULTS FIGURES`.
"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

from sectionwise.corpus.records import Section
from sectionwise.report.plots import plot_ablation, plot_confusion, plot_distribution, plot_reliability
from sectionwise.report.side_by_side import plot_side_by_side
from sectionwise.runtime.files import atomic
from sectionwise.runtime.workspace import Workspace, read_table
from sectionwise.sections.labels import Labelled


def draw_figures(results: Path, folder: Path) -> dict[str, Path | None]:
    """Save each figure as PDF and PNG, and give its PNG's path. One with nothing to show is None, and is removed."""
    example = Labelled.from_json(json.loads((results / "example.jsonl").read_bytes()))
    confusion = read_table(results / "confusion.csv")
    figures = {
        "figure1_section_pair": plot_side_by_side(example, Section.BACKGROUND),
        "figure2_labelled_review": plot_side_by_side(example),
        "figure3_distribution": plot_distribution(read_table(results / "distribution.csv")),
        "figure4_confusion": plot_confusion(confusion, "two-step"),
        "figure5_llm_confusion": plot_confusion(read_table(results / "llm_confusion.csv")),
        "joint_confusion": plot_confusion(confusion, "joint"),
        "joint_reliability": plot_reliability(read_table(results / "joint_reliability.csv")),
        "joint_ablation": plot_ablation(read_table(results / "joint_ablation.csv")),
    }
    return {name: save_figure(figure, folder / name) for name, figure in figures.items()}


def draw_workspace_figures(workspace: Workspace) -> dict[str, Path | None]:
    """The same, from a workspace's results, which must be current."""
    for table in ("confusion", "distribution", "llm_confusion", "joint_reliability", "joint_ablation"):
        workspace.need(f"results/{table}.csv")
    return draw_figures(workspace.root / "results", workspace.root / "figures")


def save_figure(figure: Figure | None, stem: Path) -> Path | None:
    """The files hold no date or version, so the same figure is the same bytes."""
    for suffix, metadata in (
        (".pdf", {"CreationDate": None, "Creator": None, "Producer": None}),
        (".png", {"Software": None}),
    ):
        if figure is None:
            stem.with_suffix(suffix).unlink(missing_ok=True)
            continue
        with atomic(stem.with_suffix(suffix)) as partial:
            figure.savefig(partial, dpi=130, metadata=metadata)
    return None if figure is None else stem.with_suffix(".png")


if __name__ == "__main__":
    draw_figures(*map(Path, sys.argv[1:]))
