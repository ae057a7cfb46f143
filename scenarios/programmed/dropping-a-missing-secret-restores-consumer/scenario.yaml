description: An Invalid consumer that stops naming its missing Secret turns True, even if Kong's configuration stays the same.
requirements: [PC-8]
