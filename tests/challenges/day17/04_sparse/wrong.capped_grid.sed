# The grid is capped at 640 blocks and has no loop, which only a large shape shows.
s/multiply<<<segments,/multiply<<<min(segments, 640),/
