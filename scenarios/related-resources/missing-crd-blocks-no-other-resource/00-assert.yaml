apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: warned}
status: {verdict: Holds}
