description: Deleting a sync keeps its members, and takes every mark of the reconciler off them but none of the user's.
requirements: [AS-15, AS-16, AS-17]
level: extended
