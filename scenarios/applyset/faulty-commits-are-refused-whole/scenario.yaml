description: >-
  A commit with a malformed object, a repeated one, a broken dependency or an object out of scope names each file at fault, and
  changes nothing.
requirements: [AS-33]
level: extended
