description: >-
  An entry with the identity hash of another export finds nothing, and holds up neither the primary nor an earlier entry. Its object
  arrives once the hash is corrected.
requirements: [RR-14, RR-50]
level: extended
needsKcp: to the stand-in, an identity hash is just a string
