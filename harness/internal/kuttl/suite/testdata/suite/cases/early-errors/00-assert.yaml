apiVersion: kuttl.dev/v1beta1
kind: TestAssert
timeout: 1
