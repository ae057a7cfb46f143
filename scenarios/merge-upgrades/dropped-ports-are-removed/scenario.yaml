description: An upgrade removes a port from a container and from its Service.
requirements: [MU-1]
