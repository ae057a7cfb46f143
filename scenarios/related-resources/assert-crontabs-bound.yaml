apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: crontabs-bound}
status: {verdict: Holds}
