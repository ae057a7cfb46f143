description: Updating Programmed leaves another controller's condition in place.
requirements: [PC-7]
level: extended
