apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-team.yaml]
assert: [../fixture-team-synced.yaml]
