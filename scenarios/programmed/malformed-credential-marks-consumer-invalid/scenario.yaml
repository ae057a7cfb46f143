description: A credential of an unknown type, or an API key without its key, makes its own consumer Invalid and no other.
requirements: [PC-5]
