apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: primary}
status: {hasFired: true}
