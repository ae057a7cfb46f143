description: A sound consumer is not True while Kong rejects the configuration for another object, and turns True after the fix.
requirements: [PC-3]
