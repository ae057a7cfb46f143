description: An object that the new version has no template for stays.
requirements: [MU-10]
level: extended
