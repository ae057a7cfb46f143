on: [pull_request]
permissions: {contents: read, pull-requests: write, security-events: write}
jobs:
  reconform:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod}
      - uses: reconform/reconform@main
        with: {command: diff, base: HEAD^, comment: true, artifact: diff}
      - uses: reconform/reconform@main
        with: {command: test, args: --project ., artifact: suite}
      - uses: reconform/reconform@main
        with: {command: check, base: HEAD^, sarif: true, artifact: findings}
