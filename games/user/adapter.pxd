cimport cython

from ..fast cimport bits
from .. cimport contract
from . cimport hashing
from .rule_cache cimport RuleCache
from ..fast.bits cimport u64
from ..fast.position cimport MoveList, Position
from ..fast.vector cimport Payoffs, Roll
from .scoring.position cimport UsersPosition

cdef u64 TURN, OVER, MOVES, KEY, ESTIMATE, MARGIN, VALUE


@cython.final
cdef class Frame:
    cdef object state, legal
    cdef u64 id
    cdef readonly int move
    cdef int turn
    cdef bint over


cdef class AdaptedPosition(UsersPosition):
    cdef object _evaluation, _rules, _fields
    cdef double _listings, _listing_s, _affordable_s, _due_s
    cdef int _height
    cdef list _frames
    cdef Frame _here
    cdef MoveList _scratch
    cdef RuleCache _cache
    cdef dict _codes, _texts

    @cython.locals(frame=Frame, made=int)
    cdef object _state(self, int height)
    @cython.locals(frame=Frame, started_s=double)
    cdef object _legal(self)
    cdef u64 _id_of(self, state, u64 by_path) except? -1
    cdef bint _rules_are_slow(self) except? -1

    @cython.locals(index=int)
    cpdef bint generate(self, MoveList out) except -1
    @cython.locals(by_path=u64, frame=Frame)
    cpdef bint push(self, int move) except -1
    cpdef bint pop(self) except -1
    cpdef Position copy(self)
    cpdef bint finished(self) except? -1
    cpdef bint seen_finished(self) except? -1
    @cython.locals(now_s=double)
    cpdef bint overdue(self) except? -1
    cpdef bint rank(self, MoveList out, int depth) except -1
    cpdef bint drawn(self) except? -1
    @cython.locals(digest=u64)
    cpdef u64 identity(self) except? -1
    cpdef int margin(self) except? -1
    cpdef int evaluate(self) except? -1

    @cython.final
    cdef inline u64 _question(self, u64 topic) noexcept
    @cython.final
    @cython.locals(size=int)
    cdef inline int _found_score(self) noexcept
    @cython.final
    @cython.locals(size=u64)
    cdef inline void _keep_score(self, u64 topic, int score) noexcept

    cdef tuple _utilities(self)
    @cython.locals(seat=int)
    cpdef bint utilities(self, Payoffs out) except -1
    cpdef bint estimates(self, Payoffs out) except -1
    cpdef int final_lead(self, int seat) except? -1
    cpdef int estimated_lead(self, int seat) except? -1
    @cython.locals(index=int)
    cpdef bint find_roll(self, Roll out) except? -1
    cpdef double final_value(self, int seat) except? -2
    @cython.locals(question=u64)
    cpdef double estimated_value(self, int seat) except? -2
