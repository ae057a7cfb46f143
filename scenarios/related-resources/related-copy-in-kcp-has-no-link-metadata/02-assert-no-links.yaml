apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-links}
status: {verdict: Holds}
