cimport cython

from ..fast cimport bits
from .. cimport contract
from . cimport hashing
from .rule_cache cimport RuleCache
from ..fast.bits cimport u64
from ..fast.position cimport MoveList, Position
from ..fast.vector cimport Payoffs, VectorPosition

cdef u64 TURN, OVER, MOVES, KEY, ESTIMATE, MARGIN


@cython.final
cdef class Step:
    cdef object state, legal
    cdef u64 name
    cdef int move, turn
    cdef bint over


cdef class AdaptedPosition(VectorPosition):
    cdef object _evaluation, _start, _rules, _fields, _scale
    cdef u64 _salt
    cdef double _listings, _listing_s, _affordable_s, _due_s
    cdef int _seat, _height
    cdef list _steps
    cdef Step _here
    cdef MoveList _scratch
    cdef RuleCache _answers
    cdef dict _codes, _texts

    @cython.locals(step=Step)
    cdef object _state(self, int height)
    @cython.locals(step=Step, started_s=double)
    cdef object _legal(self)
    @cython.locals(name=u64)
    cdef u64 _name_of(self, state, u64 by_path)
    cdef bint _is_too_slow(self)

    @cython.locals(index=int)
    cpdef void generate(self, MoveList out)
    @cython.locals(by_path=u64, step=Step)
    cpdef void push(self, int move)
    cpdef void pop(self)
    @cython.locals(other=AdaptedPosition)
    cpdef Position copy(self)
    cpdef bint finished(self)
    cpdef bint seen_finished(self)
    @cython.locals(now_s=double)
    cpdef bint overdue(self)
    @cython.locals(index=int)
    cpdef void rank(self, MoveList out, int depth)
    cpdef bint drawn(self)
    cpdef bint repeats(self)
    @cython.locals(key=u64)
    cpdef u64 key(self)
    @cython.locals(margin=int, topic=u64)
    cpdef int margin(self)
    @cython.locals(estimate=int)
    cpdef int evaluate(self)

    @cython.final
    cdef inline u64 _about(self, u64 topic) noexcept
    @cython.final
    @cython.locals(size=int)
    cdef inline int _found_score(self) noexcept
    @cython.final
    @cython.locals(size=u64)
    cdef inline void _keep_score(self, u64 topic, int score) noexcept

    @cython.locals(seat=int)
    cpdef void utilities(self, Payoffs out)
    cpdef void estimates(self, Payoffs out)
    cpdef int final_lead(self, int seat)
    cpdef int estimated_lead(self, int seat)
