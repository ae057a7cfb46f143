description: A sync that another tool has marked as its parent stalls and applies nothing, until the mark is removed.
requirements: [AS-4]
features: [parent-metadata]
