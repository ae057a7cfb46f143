apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: timeout-is-named}
status: {verdict: Holds}
