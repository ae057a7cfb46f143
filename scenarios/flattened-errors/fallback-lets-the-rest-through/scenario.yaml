description: With the fallback on, a broken consumer is reported and left out, and one created after it is pushed and programmed.
requirements: [FE-18]
level: extended
features: [fallback]
