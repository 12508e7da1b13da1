# Publishes the web book. First set Settings > Pages > Source to "GitHub Actions".
name: Publish the book

on: workflow_dispatch  # to publish every change, write: on: {push: {branches: [main]}}

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # The runner's Chrome prints the PDFs and lays out the slides. A missing download stops it.
      - run: make site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/site
      - id: deploy
        uses: actions/deploy-pages@v5
