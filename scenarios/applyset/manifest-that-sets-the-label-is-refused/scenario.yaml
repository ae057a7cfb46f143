description: A manifest that sets the membership label itself is reported and not applied.
requirements: [AS-27]
level: extended
