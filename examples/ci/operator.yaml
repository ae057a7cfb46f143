on: [pull_request]
permissions: {contents: read}
jobs:
  reconform:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod}
      - uses: reconform/reconform@main
        with: {command: test, args: --project ., artifact: suite}
      - uses: reconform/reconform@main
        with: {command: check, artifact: findings}
