# Attaches to a release what a lecturer can use with no Python: the zip, the decks and the PDFs.
name: Build the release's files

on:
  release:
    types: [published]
  workflow_dispatch:  # with no release, the files are kept with the run

permissions:
  contents: write

jobs:
  files:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: make release
      - if: github.event_name == 'release'
        run: gh release upload "$TAG" _build/release/* --clobber
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.event.release.tag_name }}
      - if: github.event_name != 'release'
        uses: actions/upload-artifact@v5
        with:
          name: ensemble-book-files
          path: _build/release
          if-no-files-found: error
