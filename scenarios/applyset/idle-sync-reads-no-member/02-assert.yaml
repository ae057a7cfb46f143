apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: team}
status: {ready: true}
