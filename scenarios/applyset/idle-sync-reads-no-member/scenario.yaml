description: A sync that is in step learns of its members from its watches, also after a restart, and does not poll.
requirements: [AS-40]
level: extended
