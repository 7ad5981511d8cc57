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
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # for earlier nights' sources, and the commits since
      - uses: actions/cache/restore@v6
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
      - uses: actions/cache/save@v6
        if: ${{ !cancelled() }}
        with:
          path: optmill-store/nights
          key: optmill-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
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
      actions: read # upload-sarif needs it in a private repository
      contents: read
      pull-requests: write
      security-events: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # for the base, and the commits since
      # HEAD is the request merged into its base. That base is built too, so that only the request's
      # changes count against it.
      - name: Build both
        run: |
          git worktree add --force --detach base HEAD^1
          ci/build.sh
          (cd base && ci/build.sh)
      - name: Compare with the base
        run: >-
          optmill diff base/build build -o optmill-diff --config ci/optmill.yaml
          --format html,json,markdown,sarif
      # A request from a fork has no right to comment. All workflows comment as one user, so a hidden
      # marker tells which comment is ours.
      - name: Comment
        if: ${{ !cancelled() && hashFiles('optmill-diff/diff.md') != '' && !github.event.pull_request.head.repo.fork }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
          MARKER: <!-- optmill -->
        run: |
          issues=repos/$GITHUB_REPOSITORY/issues
          ours=$(gh api --paginate "$issues/$NUMBER/comments" --jq '.[] |
            select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))) | .id')
          method=POST target=$NUMBER/comments
          [ -z "$ours" ] || method=PATCH target=comments/$(echo "$ours" | tail -n 1)
          { printf '%s\n\n' "$MARKER"; cat optmill-diff/diff.md; } |
            gh api --silent --method "$method" "$issues/$target" --field body=@-
      # Remove this step in a private repository that does not have code scanning.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('optmill-diff/diff.sarif') != '' }}
        with:
          sarif_file: optmill-diff/diff.sarif
          category: optmill
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: optmill-diff
          path: optmill-diff
