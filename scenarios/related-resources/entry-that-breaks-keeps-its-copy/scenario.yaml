description: >-
  An entry that stops working is reported and keeps the copy that it has made. So are lists of unequal length, a bad pattern,
  and two origins with one destination.
requirements: [RR-39, RR-44]
level: extended
