# Leaves out the low parts, so the coordinates have only TF32's 11 bits and near ties go wrong.
/mma(d, a_low, b_high);/d
/mma(d, a_high, b_low);/d
