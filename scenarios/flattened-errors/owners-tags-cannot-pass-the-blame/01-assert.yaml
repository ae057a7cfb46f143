apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: blamed}
status: {verdict: Holds}
