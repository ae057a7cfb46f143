apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-warning}
status: {verdict: Holds}
