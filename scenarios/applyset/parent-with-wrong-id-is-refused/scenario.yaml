description: A sync that carries the ID of another set stalls, and the label is not overwritten.
requirements: [AS-6]
level: extended
features: [parent-metadata]
