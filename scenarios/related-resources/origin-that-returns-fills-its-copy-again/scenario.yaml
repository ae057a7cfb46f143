description: Two origins take turns at one destination. Each time, it gets the content of the one that is selected now.
requirements: [RR-21, RR-26]
level: extended
