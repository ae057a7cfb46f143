description: A refused sync says so in its message and its summary, and the commit advances without counting as synced.
requirements: [AS-19, AS-20]
level: extended
