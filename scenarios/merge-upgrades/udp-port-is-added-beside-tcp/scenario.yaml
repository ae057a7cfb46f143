description: A Service and a container get a UDP port with the number of their TCP port (kubernetes/kubernetes#39188).
requirements: [MU-21]
level: extended
