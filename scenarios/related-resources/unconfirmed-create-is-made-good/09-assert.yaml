apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: refuse}
status: {hasFired: true}
