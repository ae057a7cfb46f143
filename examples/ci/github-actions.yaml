# Copy this to .github/workflows/, adapt the lines marked "yours", and make the
# job "conformance" a required check.
name: conformance

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - name: Build the controller and reconform
        run: |
          go build -o bin/controller ./cmd/controller # yours
          GOBIN="$PWD/bin" go install github.com/reconform/reconform/harness/cmd/reconform@latest # yours: pin a version
          tar -cf bin.tar bin # an artifact does not keep file modes
      - uses: actions/upload-artifact@v4
        with:
          name: bin
          path: bin.tar
          overwrite: true
          retention-days: 1

  shard:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2] # yours: as many as you like
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: bin
      - run: tar -xf bin.tar
      - run: bin/reconform setup --download
      - name: Run one shard
        env:
          SUBJECT: test/subject.yaml # yours
          SHARD: ${{ strategy.job-index }}/${{ strategy.job-total }}
        run: bin/reconform run --subject "$SUBJECT" --bin bin/controller --shard "$SHARD" --out out
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ strategy.job-index }}
          path: out/report.json
          overwrite: true

  conformance:
    needs: shard
    # GitHub counts a skipped required check as passed, so this job always runs.
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: bin
      - run: tar -xf bin.tar
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: shards
      - run: bin/reconform report merge --out report shards
      - if: always() && hashFiles('report/summary.md') != ''
        run: cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report
          overwrite: true
      - name: Require every shard's job to have passed
        if: needs.shard.result != 'success'
        run: exit 1
