description: A Secret's merge base names its keys without their values. Its data and stringData are merged, and a null in stringData removes a key.
requirements: [MU-27, MU-37]
level: extended
