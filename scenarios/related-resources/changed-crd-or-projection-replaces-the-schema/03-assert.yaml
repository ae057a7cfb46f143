apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: replaced-again}
status: {verdict: Holds}
