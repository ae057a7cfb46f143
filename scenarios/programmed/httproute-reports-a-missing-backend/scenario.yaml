description: An HTTPRoute whose Service does not exist says BackendNotFound, and is programmed all the same.
requirements: [PC-14]
level: extended
