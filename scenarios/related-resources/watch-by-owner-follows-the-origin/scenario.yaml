description: With byOwner, a Secret that the copy owns reaches kcp when it is made and when it changes, with the primary untouched.
requirements: [RR-29]
