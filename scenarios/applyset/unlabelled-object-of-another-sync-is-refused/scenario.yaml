description: An object that names another sync as its manager is not taken, although it has lost that sync's label.
requirements: [AS-18, AS-19]
level: extended
