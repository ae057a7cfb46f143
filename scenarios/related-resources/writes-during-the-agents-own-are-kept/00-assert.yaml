apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: export}
status: {hasFired: true}
