description: >-
  Primaries of one name in two workspaces each get their own copy and their own related object, follow their own edits, and are
  deleted apart.
requirements: [RR-29, RR-41, RR-51]
level: extended
needsKcp: the stand-in keeps all workspaces in one store
workspaces: [second]
