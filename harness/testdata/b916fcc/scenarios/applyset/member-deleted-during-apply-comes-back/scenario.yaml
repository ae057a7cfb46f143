description: A member that is deleted after its own write, while the commit is still being applied, comes back without a new commit.
requirements: [AS-11]
