# Leaves out the 10^-12, which matters only for numbers that are 0 or very small.
s/ + 1e-12f//
