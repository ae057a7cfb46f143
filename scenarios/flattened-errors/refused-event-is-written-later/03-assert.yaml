apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: counted-again}
status: {verdict: Holds}
