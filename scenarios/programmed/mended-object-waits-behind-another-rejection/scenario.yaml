description: While one object is still rejected, a consumer and an HTTPRoute that were mended are Pending, and those that Kong holds stay True.
requirements: [PC-1, PC-8]
level: extended
