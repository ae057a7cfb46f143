description: A reference or a template whose field is set on only one side names no object, and is no error.
requirements: [RR-28]
level: extended
