description: >-
  With byOwner, a Secret with no owner, or one of another name or kind, causes no sync. One that gains its owner does, and so does
  the edit that disowns it.
requirements: [RR-29, RR-54]
level: extended
