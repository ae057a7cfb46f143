description: A member that lost both its label and its declaration while the reconciler was down is still pruned.
requirements: [AS-13]
level: extended
