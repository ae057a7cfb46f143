description: >-
  A field error reads "invalid FIELD: ..." and an entity error "invalid TYPE:NAME: ...", followed by Kong's own words.
requirements: [FE-5]
level: extended
