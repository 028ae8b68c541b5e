# A mean that lies halfway between two greys is rounded down.
s|sum + TOTAL_WEIGHT / 2|sum + TOTAL_WEIGHT / 2 - 1|
