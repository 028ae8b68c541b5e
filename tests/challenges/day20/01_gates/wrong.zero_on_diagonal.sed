# Never swaps a gate's rows, and so divides by an entry that can be 0 or tiny.
s/const bool swaps = .*/const bool swaps = false;/
