description: A member that was deleted and one that lost its label while the reconciler was down are both repaired at its start.
requirements: [AS-13]
level: extended
