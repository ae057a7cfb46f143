description: An Ingress that moves to another class leaves Kong, and the address that its new controller gives it is left alone.
requirements: [PC-17]
level: extended
