description: A declared field that somebody changes is taken back by force, and a field that they add is left alone.
requirements: [AS-7]
level: extended
