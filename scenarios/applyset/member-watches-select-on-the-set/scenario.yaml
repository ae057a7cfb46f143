description: Each kind of member is watched, also one that a later commit brings, and every list and watch of it selects on the ID.
requirements: [AS-8]
