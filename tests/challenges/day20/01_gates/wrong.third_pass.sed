# Takes at most 8 qubits in a column pass, and starts each at the same qubit: wrong from 22 qubits on.
s/MOST_COLUMN_QUBITS = TILE_BITS - 2/MOST_COLUMN_QUBITS = 8/
/done += count;/d
