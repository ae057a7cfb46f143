apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-crontabs-bound.yaml]
assert: [../assert-crontabs-bound.yaml]
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Fault, name: export}
