# A row that starts early to be aligned gets no extra tile, so its last elements may be left out.
s/tile < job.columns; tile += TILE/tile + (int)(start % 4) < job.columns; tile += TILE/
