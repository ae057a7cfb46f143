apiVersion: kuttl.dev/v1beta1
kind: TestSuite
testDirs: [test/e2e]
