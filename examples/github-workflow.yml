# For a repository with a jobsmith.yml: copy to .github/workflows/jobsmith.yml, and set the
# repository variable JOBSMITH_GIT to where you get jobsmith from.
name: jobsmith
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
    - uses: actions/checkout@v4
      with:
        fetch-depth: 0
        submodules: true
    - name: Install jobsmith
      run: cargo install --locked --git "$JOBSMITH_GIT" jobsmith
      env:
        JOBSMITH_GIT: ${{ vars.JOBSMITH_GIT }}
        AWS_LC_SYS_NO_JITTER_ENTROPY: "1"
    # Any earlier cache is of use, since `fetch` gets only what it lacks.
    - uses: actions/cache@v4
      with:
        path: ~/.cache/jobsmith
        key: jobsmith-${{ hashFiles('**/*.yml') }}
        restore-keys: jobsmith-
    # Without `--from git` this downloads each release's tarball, which works for any `url`.
    - name: Fetch the releases of both sides
      run: jobsmith fetch --from git --rev "$BASE"
    - name: Lint
      run: jobsmith lint --strict --format github
    - name: Show what changes on each instance
      run: jobsmith diff --rev "$BASE" --format markdown >>"$GITHUB_STEP_SUMMARY"
