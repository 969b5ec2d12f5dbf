# Save as .github/workflows/kuberace.yml. Set the variable KUBERACE_DEB to the address of your kuberace package.
name: kuberace
on: pull_request

permissions:
  contents: read
  security-events: write

jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install kuberace
        env:
          KUBERACE_DEB: ${{ vars.KUBERACE_DEB }}
        run: |
          apt-get update && apt-get install --yes ca-certificates curl git
          curl --fail --location --output /tmp/kuberace.deb "$KUBERACE_DEB"
          apt-get install --yes /tmp/kuberace.deb

      - uses: actions/checkout@v4
        with:
          fetch-depth: 0

      - name: Compare with the base
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          git -c safe.directory="$PWD" worktree add --detach "$RUNNER_TEMP/base" "$BASE"
          kuberace diff "$RUNNER_TEMP/base/deploy" deploy --event drain:any --timeout 10m \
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
