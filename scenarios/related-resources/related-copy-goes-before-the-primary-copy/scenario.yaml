description: Related copies are cleaned up first, so a copy of the primary that is slow to go holds none of them back.
requirements: [RR-30]
