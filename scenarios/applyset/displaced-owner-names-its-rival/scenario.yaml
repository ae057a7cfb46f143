description: A sync that has lost an object names the one that took it, and still does when a later apply is refused.
requirements: [AS-20, AS-21]
level: extended
