# Three times the index of a pixel passes 2^31 in the largest image.
s/const size_t i = (size_t)row/const int i = row/
