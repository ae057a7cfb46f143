description: An object that leaves the source is deleted, and the other members are not.
requirements: [AS-29]
level: extended
