# Disabled until the repository variable GPU_RUNNER holds the label of a Linux runner with an NVIDIA GPU.
name: GPU

# These triggers do not protect a self-hosted runner: a fork's pull request can bring a workflow of its own.
# Before you attach one, apply the settings in docs/checking.md.
on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  reproduce:
    if: vars.GPU_RUNNER != ''
    runs-on: ${{ vars.GPU_RUNNER }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: make cuda
      - run: make reproduce
