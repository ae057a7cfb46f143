apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: reported}
status: {verdict: Holds}
