# Takes an im of -0 for 0, and so gives a phase of 180 where it is -180.
s/atan2f(im, re)/atan2f(im == 0 ? 0.0f : im, re)/
