description: An object is not deleted to make room for one that the apiserver would refuse.
requirements: [MU-12, MU-16]
level: extended
features: [re-creation]
