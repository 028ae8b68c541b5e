# Leaves out the barrier of an exchange.
/__syncthreads/d
