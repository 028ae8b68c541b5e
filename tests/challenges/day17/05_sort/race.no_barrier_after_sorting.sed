# The sorted tile is read before all warps have put their pairs into it.
/The whole tile is sorted/d
