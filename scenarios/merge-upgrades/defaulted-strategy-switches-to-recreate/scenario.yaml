description: A Deployment goes to Recreate from the rolling update that the apiserver filled in.
requirements: [MU-28]
level: extended
