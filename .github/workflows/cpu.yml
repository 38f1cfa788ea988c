name: CPU

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: cpu-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest # comes with Chromium and Firefox
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: make test
      - run: make reproduce

  # The installation without make, from book/installing.md.
  other-systems:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: pip install uv
      - run: uv run --with-requirements requirements.txt jupyter-book build . --warningiserror
      - run: uv run --with-requirements requirements.txt pytest tests/unit
      - run: uv run --with-requirements requirements.txt pytest --nbval
