# A quick warp writes its total of the next tile while a slow one still reads this tile's.
/The next tile writes/d
