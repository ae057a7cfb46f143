apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    targets: ["192.0.2.21:8080", "legacy.example:80"]
