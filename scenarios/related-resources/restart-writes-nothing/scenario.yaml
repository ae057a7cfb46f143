description: >-
  A restarted agent that finds everything in step writes none of it again, and later puts back the annotations that its copy
  and its APIExport have lost.
requirements: [RR-22, RR-47]
level: extended
