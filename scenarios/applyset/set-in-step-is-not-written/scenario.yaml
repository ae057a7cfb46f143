description: An edit of the sync that changes nothing for its members leads to no write of them, of the sync or of its inventory.
requirements: [AS-39]
level: extended
