description: A primary stays, with its own copy, while a finalizer holds the copy of a related object.
requirements: [RR-30]
level: extended
