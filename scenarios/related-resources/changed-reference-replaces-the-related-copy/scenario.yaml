description: >-
  When a reference changes, the old origin in kcp is released and its copy goes. What came up from the service is still cleaned
  up with the primary.
requirements: [RR-30, RR-32]
level: extended
