# From the top folder: micromamba create -f environment.yml (or conda env create -f environment.yml)
name: sectionwise
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[dev]
