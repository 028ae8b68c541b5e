# Reads the block's counts while other threads may still add to them.
/All threads must have counted/d
