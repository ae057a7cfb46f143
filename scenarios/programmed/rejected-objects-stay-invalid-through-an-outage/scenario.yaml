description: A consumer and an HTTPRoute that Kong has rejected keep their reason while Kong gives no verdict.
requirements: [PC-6, PC-14]
level: extended
