description: An edit of the primary, made while its copy had no labels, arrives when the copy is adopted.
requirements: [RR-16, RR-22]
level: extended
