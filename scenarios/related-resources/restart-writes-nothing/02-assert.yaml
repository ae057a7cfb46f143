apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
status: {ready: true, starts: 2}
