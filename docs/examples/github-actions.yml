# Save as .github/workflows/kuberace.yml. Set the variable KUBERACE_DEB to the address of your kuberace package.
name: kuberace
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  security-events: write

jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Restore the package and the compiled models
        uses: actions/cache@v4
        with:
          path: ~/.cache/kuberace*
          key: kuberace-${{ vars.KUBERACE_DEB }}

      - name: Install kuberace
        env:
          KUBERACE_DEB: ${{ vars.KUBERACE_DEB }}
        run: |
          apt-get update && apt-get install --yes ca-certificates curl git
          test -f ~/.cache/kuberace.deb || curl --fail --location --create-dirs --output ~/.cache/kuberace.deb "$KUBERACE_DEB"
          apt-get install --yes ~/.cache/kuberace.deb

      - uses: actions/checkout@v4
        with:
          fetch-depth: 0

      - name: Compare with the base
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          git -c safe.directory="$PWD" worktree add --detach "$RUNNER_TEMP/base" "$BASE"
          kuberace diff "$RUNNER_TEMP/base/deploy" deploy --baseline kuberace-baseline.yaml --timeout 10m \
            --report markdown="$GITHUB_STEP_SUMMARY" --report sarif=kuberace.sarif --trace-dir traces

      - name: Review the whole
        if: github.event_name == 'push'
        run: |
          kuberace review deploy --baseline kuberace-baseline.yaml --timeout 10m \
            --report markdown="$GITHUB_STEP_SUMMARY" --report sarif=kuberace.sarif --trace-dir traces

      - name: Show findings at their lines
        if: ${{ !cancelled() && hashFiles('kuberace.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: kuberace.sarif

      - name: Keep the counterexamples
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: kuberace-traces
          path: traces
