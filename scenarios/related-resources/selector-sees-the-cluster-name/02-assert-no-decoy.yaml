apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-decoy}
status: {verdict: Holds}
