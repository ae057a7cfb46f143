description: A sync with the Foreground policy deletes its members, and goes only when the last of them has gone.
requirements: [AS-17]
level: extended
