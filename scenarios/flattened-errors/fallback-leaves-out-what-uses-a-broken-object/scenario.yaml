description: >-
  With the fallback on, a Service, a credential and a certificate that Kong rejects each take their user out, and the rest gets
  through.
requirements: [FE-18]
level: extended
features: [fallback]
