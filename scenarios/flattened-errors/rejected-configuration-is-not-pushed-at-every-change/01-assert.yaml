apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: few-pushes}
status: {verdict: Holds}
