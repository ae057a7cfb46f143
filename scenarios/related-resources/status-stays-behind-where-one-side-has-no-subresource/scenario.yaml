description: >-
  A type without a status subresource is projected to one that has it, and back. No status travels either way, and an object that
  was there before is filled.
requirements: [RR-16, RR-23, RR-35]
level: extended
features: [syncStatus]
