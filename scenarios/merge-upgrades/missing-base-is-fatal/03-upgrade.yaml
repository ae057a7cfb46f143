apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-guard-untouched.yaml, ../fixture-use-v2.yaml]
assert: [../fixture-upgrade-failed.yaml, ../fixture-rendering-event.yaml, ../fixture-guard-holds.yaml]
