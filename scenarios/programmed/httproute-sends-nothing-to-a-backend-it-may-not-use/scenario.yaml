description: >-
  A backend of another kind or in another namespace is reported and never mistaken for the local Service of that name. Its rule
  answers 500.
requirements: [PC-14, PC-19]
level: extended
