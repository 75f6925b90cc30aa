"""Copying a finished run's tables, figures and weights into a checkout."""

import shutil
from pathlib import Path

from sectionwise.errors import SectionwiseError, UsageError
from sectionwise.report.figures import draw_figures
from sectionwise.runtime.files import atomic
from sectionwise.runtime.workspace import Workspace
from sectionwise.sections.labeller import WEIGHTS

_WEIGHTS_FOLDER = Path("lib/sectionwise/weights")


def require_checkout(folder: Path) -> None:
    if not (folder / _WEIGHTS_FOLDER).is_dir():
        raise UsageError("--publish updates a checkout of sectionwise: run it from the checkout's top folder.")


def publish(workspace: Workspace, checkout: Path) -> None:
    """Nothing is copied unless everything is current and comes from models trained in this workspace."""
    outputs = workspace.outputs()
    workspace.need("results/export_sources.csv")
    if outputs["results/export_sources.csv"]["recipe"]["settings"]["shipped"]:
        raise SectionwiseError("This corpus is too small to train on, so there is nothing to publish: give --data.")
    copies = {workspace.need(name): checkout / "data" / name for name in outputs if name.startswith("results/")}
    copies |= {workspace.need(f"models/{name}"): checkout / _WEIGHTS_FOLDER / name for name in WEIGHTS.values()}
    for source, target in copies.items():
        with atomic(target) as partial:
            shutil.copyfile(source, partial)
    draw_figures(checkout / "data" / "results", checkout / "figures")
