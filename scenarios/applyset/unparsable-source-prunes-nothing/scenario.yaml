description: A commit with a file that does not parse is reported and deletes nothing, and the next sound commit is applied.
requirements: [AS-30]
level: extended
