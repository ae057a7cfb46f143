apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
spec: {fault: null}
