description: With the fallback on, a consumer whose plugin breaks leaves Kong with it, and is not served without its limit.
requirements: [FE-18]
level: extended
features: [fallback]
