apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: untouched}
status: {verdict: Holds}
