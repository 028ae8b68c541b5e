# The look-back stops after 32 tiles, which is wrong only while more than 32 tiles wait at once.
s/full_lanes == 0; other/other == tile - 1 - lane; other/
