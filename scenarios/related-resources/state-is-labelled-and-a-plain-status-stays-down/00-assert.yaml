apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: notes-bound}
status: {verdict: Holds}
