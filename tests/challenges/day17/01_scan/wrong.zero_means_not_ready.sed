# A sum of 0 is taken to mean "not ready", so a block waits for ever behind a tile of zeros.
s/(status >> 32) == NOT_READY/other >= 0 \&\& (unsigned)status == 0/
