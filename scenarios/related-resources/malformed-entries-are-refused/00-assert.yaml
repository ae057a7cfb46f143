apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: attempts}
status:
  answers:
  - {code: 422, reason: Invalid}
  - {code: 422, reason: Invalid}
  - {code: 422, reason: Invalid}
  - {code: 422, reason: Invalid}
  - {code: 422, reason: Invalid}
  - {code: 422, reason: Invalid}
  - {code: 422, reason: Invalid}
  - {code: 422, reason: Invalid}
  - {code: 422, reason: Invalid}
  - {code: 201}
  - {code: 201}
