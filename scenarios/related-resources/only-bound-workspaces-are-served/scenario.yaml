description: >-
  A primary is not synced while its workspace binds only another export. It is once the workspace binds the agent's, with no
  edit of its own.
requirements: [RR-41]
level: extended
needsStandIn: on real kcp a primary cannot exist before its workspace binds the agent's export
