apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: workspace-goes}
status: {verdict: Holds}
