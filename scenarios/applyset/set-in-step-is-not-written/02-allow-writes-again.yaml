apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: members}
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: inventory}
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: sync}
assert: [../fixture-team-synced.yaml]
