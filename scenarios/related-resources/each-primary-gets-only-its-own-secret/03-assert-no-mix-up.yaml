apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-mix-up}
status: {verdict: Holds}
