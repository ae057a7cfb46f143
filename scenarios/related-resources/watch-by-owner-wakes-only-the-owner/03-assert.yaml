apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: sync}
status: {hasFired: false}
