apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: hold}
status: {hasFired: true}
