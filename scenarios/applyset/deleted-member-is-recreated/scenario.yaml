description: A member that is really deleted is created again, without a new commit.
requirements: [AS-10]
