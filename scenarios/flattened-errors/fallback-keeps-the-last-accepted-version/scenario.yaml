description: With backfill on as well, a consumer that is broken by an edit stays in Kong as it was, while other changes get through.
requirements: [FE-18]
level: extended
features: [fallback, fallback-backfill]
