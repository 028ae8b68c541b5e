# Keeps the first plane's halo to the left and right, which shows only if a volume is both wide and deep.
/^        beside = next_beside;/s/next_beside/z < 0 ? next_beside : beside/
