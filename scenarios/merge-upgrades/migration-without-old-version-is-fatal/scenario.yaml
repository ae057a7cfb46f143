description: >-
  When the old OperatorVersion is gone, there is nothing to rebuild from, and consent to migrate is no consent
  to guess.
requirements: [MU-12, MU-16]
level: extended
features: [migration]
