description: Kong holds a Service's annotations, and as its targets the ready endpoints of the port that is used, or the external name.
requirements: [PC-20]
level: extended
