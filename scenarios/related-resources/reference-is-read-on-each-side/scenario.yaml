description: The path gives each side's name from that side's object, and a regex rewrites it.
requirements: [RR-24]
