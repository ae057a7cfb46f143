description: A claim made before the owning PublishedResource existed is taken back.
requirements: [RR-14]
level: extended
