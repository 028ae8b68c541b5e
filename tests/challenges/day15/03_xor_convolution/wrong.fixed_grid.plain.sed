# The division has a fixed grid, which only a large shape outgrows.
s/divide<<<blocks,/divide<<<64,/
