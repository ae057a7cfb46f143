apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: schema-held-back}
status: {hasFired: true}
