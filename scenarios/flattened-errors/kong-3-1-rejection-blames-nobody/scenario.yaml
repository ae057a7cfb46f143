description: >-
  Kong 3.1 accepts valid pushes and rejects others with no flattened_errors. No resource gets an Event, and the mended object gets
  through.
requirements: [FE-9]
features: [kong-3.1]
