description: A consumer created during a rejection reaches Kong when the broken object is deleted, with no edit of its own.
requirements: [FE-16]
level: extended
