apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: primary-goes}
status: {verdict: Holds}
