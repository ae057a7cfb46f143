description: The rebuilt merge base is the old manifest of that kind and name. An object that the old version lacked is refused.
requirements: [MU-16]
level: extended
features: [migration]
