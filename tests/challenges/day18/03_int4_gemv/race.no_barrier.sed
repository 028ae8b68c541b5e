# Adds up the warps' sums without waiting for them.
/All warps have left their sums/d
