description: >-
  An agent that cannot list the primaries when it starts keeps trying. It stops when its endpoint slice goes, and goes on when
  that is back.
requirements: [RR-22, RR-41]
level: extended
needsStandIn: real kcp makes and keeps its own endpoint slices
