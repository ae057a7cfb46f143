description: >-
  Related objects travel on the strength of the agent's claims alone. One whose claim the workspace rejects stays behind, holds up
  neither the primary nor an earlier entry, and arrives once the claim is accepted.
requirements: [RR-9, RR-49]
level: extended
needsKcp: the stand-in does not enforce claims
