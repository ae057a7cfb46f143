description: The controller adds, updates and removes its own entries in an HTTPRoute's status, and never touches those of another controller.
requirements: [PC-15]
level: extended
