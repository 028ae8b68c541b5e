# Skips a segment that has no nonzeros, so a long run of empty rows never gets its zeros.
s/^    int column\[TURNS\];/    if (count == 0)\n        return;\n&/
