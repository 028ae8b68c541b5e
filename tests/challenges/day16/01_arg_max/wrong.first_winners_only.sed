# The second launch reads only one winner for each thread, which only the large shape shows.
s/i < count; i += THREADS/i < min(count, THREADS); i += THREADS/
