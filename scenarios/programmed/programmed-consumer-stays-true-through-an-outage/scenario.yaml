description: Failed pushes do not change the condition of a consumer that Kong already holds.
requirements: [PC-3]
