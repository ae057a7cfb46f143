description: An HTTPRoute that Kong accepts is Accepted, has its references resolved and is Programmed, at each generation.
requirements: [PC-14]
level: extended
