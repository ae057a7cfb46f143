description: Errors with no tags, or with too few, are skipped. The one after them still reaches its object.
requirements: [FE-8]
level: extended
