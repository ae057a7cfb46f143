description: Two consumers with one API key are both Invalid. Deleting one restores the other.
requirements: [PC-5]
