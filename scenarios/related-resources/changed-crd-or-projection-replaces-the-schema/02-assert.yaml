apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: replaced}
status: {verdict: Holds}
