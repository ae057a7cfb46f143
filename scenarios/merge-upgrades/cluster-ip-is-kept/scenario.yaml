description: A changed Service keeps its UID and the cluster IP that it was given.
requirements: [MU-2]
