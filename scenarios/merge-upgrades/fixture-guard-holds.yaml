apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
status: {verdict: Holds}
