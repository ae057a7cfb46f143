apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: member}
status: {hasFired: false}
