apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: copy-stays}
status: {verdict: Holds}
