# A search of a user's game calls these at every node.
cpdef tuple moves_and_end(state)
cpdef chances_of(state)
cpdef turn_of(state)
cpdef played(state, move)
cpdef tuple utilities_of(state)
cpdef plain_number(value)
cdef _checked_moves(moves, method)
