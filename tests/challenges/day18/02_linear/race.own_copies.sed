# Waits for the thread's own copies in the loop, but has no barrier for those of the others.
/That buffer is whole/d
