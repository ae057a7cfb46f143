apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: is-blamed}
status: {verdict: Holds}
