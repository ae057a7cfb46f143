description: A sidecar that is injected between the subject's read and its write survives that write.
requirements: [MU-3]
