# Copy to .github/workflows/optmill.yml, and nightly.sh and optmill.yaml to ci/.
# The runner needs optmill on its PATH, and ci/build.sh must build into build/.
name: optmill

on:
  schedule:
    - cron: "15 2 * * *"
  workflow_dispatch:
  pull_request:

permissions:
  contents: read

jobs:
  nightly:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    concurrency: optmill-nightly
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 200 # to reach last night's source
      - uses: actions/cache/restore@v4
        with:
          path: optmill-store/nights
          key: optmill-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: optmill-
      - name: Build
        run: ci/build.sh
      - name: Compare with last night
        run: ci/nightly.sh build optmill-store --config ci/optmill.yaml
      - name: Summarize
        if: ${{ !cancelled() && hashFiles('optmill-store/report/diff.md') != '' }}
        run: cat optmill-store/report/diff.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: optmill-store/nights
          key: optmill-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: optmill
          path: |
            optmill-store/report
            optmill-store/history

  pull-request:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
      security-events: write
    steps:
      # The base is built too, so that only this request's changes count against it.
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - name: Build both
        run: ci/build.sh && (cd base && ci/build.sh)
      - name: Compare with the base
        run: >-
          optmill diff base/build build -o optmill-diff --config ci/optmill.yaml
          --format html,json,markdown,sarif
      # A request from a fork has no right to comment.
      - name: Comment
        if: ${{ !cancelled() && hashFiles('optmill-diff/diff.md') != '' && !github.event.pull_request.head.repo.fork }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: gh pr comment "$NUMBER" --edit-last --create-if-none --body-file optmill-diff/diff.md
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('optmill-diff/diff.sarif') != '' }}
        with:
          sarif_file: optmill-diff/diff.sarif
          category: optmill
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: optmill-diff
          path: optmill-diff
