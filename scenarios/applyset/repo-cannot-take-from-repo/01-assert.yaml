apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-taken}
status: {verdict: Holds}
