description: A parameter runs its trigger or else the update plan, and a version without an upgrade plan runs update.
requirements: [MU-29]
level: extended
