"""The package installed outside the checkout, from a wheel and from a git URL: `make test-real`."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.real


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_notebooks_sample_labels_and_weights_travel_with_the_package(source, checkout, tmp_path):
    """The package alone goes into a folder of its own, and borrows this environment's libraries."""
    pip, wanted = [sys.executable, "-m", "pip", "--quiet"], f"git+{checkout.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, checkout], check=True)
        (wanted,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "--no-deps", "--target", tmp_path / "site", wanted], check=True)

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "SECTIONWISE_WORKSPACE": "workspace"}
        return subprocess.check_output([sys.executable, *map(str, arguments)], cwd=tmp_path, env=environment, text=True)

    package = tmp_path / "site/sectionwise"
    assert python("-c", "import sectionwise; print(sectionwise.__path__[0])").strip() == str(package)
    assert (package / "labels/label_offsets.jsonl.xz").is_file() and not any(p.is_symlink() for p in package.iterdir())
    assert (package / "results/summaries/strategies.csv").is_file() and list(package.glob("figures/*.png"))
    assert "12 reviews" in python("-m", "sectionwise", "label", package / "sample/reviews.jsonl")
    assert "1 machine draft;" in python("-m", "sectionwise", "summarise", package / "sample/articles/plos_test.jsonl")
    assert "12 machine drafts" in python("-m", "sectionwise", "simplify", package / "sample/reviews.jsonl")
    python("-m", "sectionwise", "run", "sections")
    assert (tmp_path / "workspace/dataset/test.parquet").is_file()
