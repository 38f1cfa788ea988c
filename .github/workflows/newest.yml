# Detects a new release of a dependency that breaks the book.
# In a public repository, GitHub stops a schedule after 60 days without activity. Enable it again under Actions.
name: Newest versions

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: make requirements OPTIONS=--upgrade
      - run: make test
      - if: ${{ !cancelled() }}
        run: make reproduce
