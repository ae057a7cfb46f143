apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: never-claimed}
status: {verdict: Holds}
