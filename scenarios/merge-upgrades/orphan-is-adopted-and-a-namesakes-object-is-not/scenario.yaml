description: An object with a merge base and no controller is adopted. One whose controller has the Instance's name but another kind is not.
requirements: [MU-31]
level: extended
