description: Kong holds the hosts, the paths of each type, the default backend and the route annotations of an Ingress that has its address.
requirements: [PC-19]
level: extended
