description: A merge base that is null, a null among finalizers and a write that is too large for the apiserver each end their plan.
requirements: [MU-17, MU-20]
level: extended
