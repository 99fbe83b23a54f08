"""`NativePosition`, by which the search plays a translated game with no call to Python at a node.

The states of the line that is being searched lie one after another in an arena, each with whatever its `play` left
behind, so taking a move back frees all of that at once. There is one arena for the process. A position that finds
another's line there first plays its own again.
"""

cimport cython
from libc.math cimport fabs, fmax, fmin, frexp, isfinite, nearbyint
from libc.string cimport memmove, memset
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from ...fast cimport bits
from ...fast.bits cimport u64
from ...fast.position cimport MoveList, Position
from ...fast.vector cimport Payoffs, Roll
from ...learning.reader cimport Reader
from ...user.scoring.position cimport UsersPosition

from ... import contract
from ...state import State
from ...user.scoring import score_scale

include "runtime.pxi"
include "library.pxi"
include "moves.pxi"

cdef enum:
    PLAY, MOVES, IS_CUT_SHORT, UTILITY, ESTIMATE  # as `ENTRY_POINTS` in recipe.py
cdef enum:
    MOST_SEATS = 8
    REMEMBERED_ENDINGS = 64
    MOST_GARBAGE = 8 << 20  # bytes
    NODES_A_LOOK = 16  # at the clock; so many take no longer than one in Python

cdef double LARGEST = 1e300
cdef int FRACTION_BITS = score_scale.FRACTION_BITS, LEAST_EXPONENT = score_scale.LEAST_EXPONENT
cdef int ESTIMATE_LIMIT = score_scale.ESTIMATE_LIMIT

cdef struct Frame:
    V state
    V legal  # a list of moves, or a dict of outcomes; ABSENT until it is asked for
    char *mark  # the top of the arena before the state was made
    int move, turn

cdef struct Ending:
    double own, rival
    u64 salt
    int margin

cdef Arena arena = None
cdef void *owner = NULL  # the position whose line is in the arena

py_machine.none_hash = hash(None)
py_machine.hash_bytes = <intptr_t (*)(const void *, intptr_t) noexcept>PyHash_GetFuncDef().hash


cdef void disown() noexcept:
    global owner
    owner = NULL


cdef V _fingerprint(V state, V _) noexcept:
    return <V>(py_fingerprint(state) | 1)  # which ABSENT is not


cdef V _to_float(V number, V _) noexcept:
    if KIND(number) == K_FOREIGN and LENGTH(number):  # a Fraction
        return py_float((<Real *>HEAD(number)).number)
    return py_float(py_double_of(number))


cdef int to_estimate(double number) noexcept:
    """As the function of this name in score_scale.py."""
    cdef int exponent
    cdef double fraction = frexp(fmin(fabs(number), 1e30), &exponent)
    if fraction == 0 or exponent < LEAST_EXPONENT:
        return 0
    cdef int64_t size = <int64_t>(exponent - LEAST_EXPONENT) << FRACTION_BITS
    size = min(size + <int64_t>nearbyint((2 * fraction - 1) * (1 << FRACTION_BITS)), ESTIMATE_LIMIT)
    return size if number > 0 else -size


cdef class NativePosition(UsersPosition):
    """Any method may raise `HandedBack`. Unless it `evaluates`, every estimate is 0."""

    cdef Library _library
    cdef unsigned char[::1] _memory  # of the frames
    cdef Frame *_frames
    cdef MoveList _outcomes  # for `_check`
    cdef int _height, _room
    cdef bint _evaluates, _is_zero_sum, _may_be_cut_short
    cdef double _greatest
    cdef unsigned int _nodes
    cdef int64_t _due_ms
    cdef Ending _endings[REMEMBERED_ENDINGS]  # so that the scale, which is Python, is asked only of a new result

    def __init__(self, Library library, start, scale, bint evaluates):
        UsersPosition.__init__(self, start, contract.turn_of(start), scale)
        self._library, self._evaluates = library, evaluates
        self._is_zero_sum, self._greatest = start.zero_sum, self.max_utility()
        self._may_be_cut_short = type(start).drawn is not State.drawn or type(start).is_over is not State.is_over
        self.has_full_key = library.fingerprints_every_field
        self.may_be_slow = True
        self._outcomes = MoveList(1)
        self._grow(64)
        self.turn = self._frames[0].turn = self._seat

    def __dealloc__(self):
        if owner == <void *>self:
            disown()

    cdef _grow(self, int room):
        cdef unsigned char[::1] memory = bytearray(room * sizeof(Frame))
        if self._room:
            memcpy(&memory[0], self._frames, self._room * sizeof(Frame))
        self._memory, self._frames, self._room = memory, <Frame *>&memory[0], room

    cpdef Position copy(self):
        cdef NativePosition other = NativePosition(self._library, self._start, self._scale, self._evaluates)
        other._grow(self._room)
        memcpy(other._frames, self._frames, self._room * sizeof(Frame))
        other._height, other.turn = self._height, self.turn
        self._pass_counts_to_copy(other)
        return other

    # Calling the rules

    cdef inline Frame *_here(self) except NULL:
        if owner != <void *>self:
            self._take_arena()
        return &self._frames[self._height]

    cdef _take_arena(self):
        global arena, owner
        disown()
        arena = arena or Arena()
        arena.begin()
        self._library.activate()
        self._frames[0].state, self._frames[0].legal = self._library.copy_of(self._start), ABSENT
        if CLASS_ID(self._frames[0].state) != 1:
            raise HandedBack("the state is not of the game's own class")
        for height in range(self._height):
            self._play(&self._frames[height], self._frames[height + 1].move)
        owner = <void *>self

    cdef inline V _run(self, Entry entry, V one, V other) except? 0:
        cdef V result = py_run(entry, one, other, py_machine.top)
        if result == ABSENT:
            raise self._library.failure()
        return result

    cdef inline V _ask(self, int entry, Frame *frame, V other) except? 0:
        return self._run(self._library.entries[entry], frame.state, other)

    cdef inline bint _play(self, Frame *frame, int move) except -1:
        """Fill the next frame. A finished game need not name a seat, and then it is seat 0."""
        cdef Frame *after = frame + 1
        after.mark, after.move, after.legal = py_machine.top, move, ABSENT
        cdef V *pair = ITEMS(self._ask(PLAY, frame, self._library.codes.move_of(move)))
        after.state, after.turn = pair[0], NUMBER(pair[1])
        if CLASS_ID(after.state) != 1:
            raise HandedBack("the state is not of the game's own class")
        if not (IS_INT(pair[1]) and 0 <= NUMBER(pair[1]) < self.players):
            if not self._is_over(after):
                raise HandedBack("the turn is not a seat")
            after.turn = 0

    cdef inline V _legal(self, Frame *frame) except? 0:
        cdef char *mark = py_machine.top
        cdef V legal
        if frame.legal == ABSENT:
            legal = self._ask(MOVES, frame, PY_NONE)
            self._check(legal)
            is_wasteful = py_machine.top - py_machine.base > MOST_GARBAGE and KIND(legal) == K_LIST
            frame.legal = self._moved_down(legal, mark) if is_wasteful else legal
        return frame.legal

    cdef inline bint _check(self, V legal) except -1:
        """Hold the moves to the contract even where they are only counted."""
        cdef V room[3]
        cdef int index
        if KIND(legal) == K_DICT:
            return self._list_outcomes(legal, self._outcomes, NULL)
        cdef Items moves = items_of(legal, room)
        if not are_plain(moves):
            for index in range(moves.count):
                self._library.codes.code_of(self._library, moves.at[index])

    cdef V _moved_down(self, V moves, char *mark) except? 0:
        """Free all from `mark` up, but for a list of moves. Otherwise a long line of play may fill the arena."""
        cdef int index, count = LENGTH(moves)
        if <char *>ITEMS(moves) < mark or <char *>ITEMS(moves) > py_machine.top:
            return moves
        cdef V *items = ITEMS(moves)
        for index in range(count):
            items[index] = self._library.codes.move_of(self._library.codes.code_of(self._library, items[index]))
        py_machine.top = mark
        moves = py_new_sequence(K_LIST, count, count)
        memmove(ITEMS(moves), items, 8 * count)
        return moves

    cdef inline bint _is_over(self, Frame *frame) except -1:
        cdef V legal = self._legal(frame)
        if KIND(legal) == K_DICT:
            return False
        if py_builtin_len(legal) == 0:
            return True
        return self._may_be_cut_short and self._ask(IS_CUT_SHORT, frame, PY_NONE) == PY_TRUE

    cdef inline double _number(self, V number) except? -2:
        if IS_INT(number):
            return <double>NUMBER(number)
        return py_double_of(number if KIND(number) == K_FLOAT else self._run(_to_float, number, PY_NONE))

    cdef inline double _ask_number(self, int entry, int seat) except? -2:
        cdef Frame *frame = self._here()
        cdef char *mark = py_machine.top
        cdef double number = self._number(self._ask(entry, frame, INT(seat)))
        py_machine.top = mark
        return number

    # The rules

    cpdef bint generate(self, MoveList out) except -1:
        cdef V legal = self._legal(self._here())
        cdef V room[3]
        cdef int index
        if KIND(legal) == K_DICT:
            return self._list_outcomes(legal, out, NULL)
        cdef Items moves = items_of(legal, room)
        if moves.count > out.moves.shape[0]:
            out.reserve(moves.count)
        for index in range(moves.count):
            out.moves[index] = self._library.codes.code_of(self._library, moves.at[index])
        out.count = moves.count

    cpdef int move_at(self, double fraction, MoveList scratch) except? -1:
        cdef V legal = self._legal(self._here())
        cdef V room[3]
        if KIND(legal) == K_DICT:
            return UsersPosition.move_at(self, fraction, scratch)
        cdef Items moves = items_of(legal, room)
        return self._library.codes.code_of(self._library, moves.at[<int>(fraction * moves.count)])

    cpdef int count_moves(self, MoveList scratch) except? -1:
        return NUMBER(py_builtin_len(self._legal(self._here())))

    cpdef bint find_roll(self, Roll out) except? -1:
        cdef V legal = self._legal(self._here())
        if KIND(legal) != K_DICT:
            return False
        if LENGTH(legal) > out.probabilities.shape[0]:
            out.reserve(LENGTH(legal))
        self._list_outcomes(legal, out.outcomes, &out.probabilities[0])
        return True

    cdef bint _list_outcomes(self, V chances, MoveList out, double *probabilities) except -1:
        cdef HashMap *table = <HashMap *>HEAD(chances)
        cdef double weight, total = 0
        cdef uint32_t index, count = 0
        if LENGTH(chances) > out.moves.shape[0]:
            out.reserve(LENGTH(chances))
        for index in range(table.filled):
            if table.entries[index].key == DELETED:
                continue
            out.moves[count] = self._library.codes.code_of(self._library, table.entries[index].key)
            weight = self._number(table.entries[index].value)
            total += weight
            if not (weight > 0 and isfinite(total)):
                raise HandedBack("a weight is not a positive number")
            if probabilities:
                probabilities[count] = weight
            count += 1
        for index in range(count if probabilities else 0):
            probabilities[index] = fmax(probabilities[index] / total, 1 / LARGEST)
        out.count = count

    cpdef bint push(self, int move) except -1:
        if self._height + 1 == self._room:
            self._grow(2 * self._room)
        self._play(self._here(), move)
        self._height += 1
        self.turn = self._frames[self._height].turn
        if self.can_repeat:
            self._count_push()

    cpdef bint pop(self) except -1:
        if self.can_repeat:
            self._count_pop()
        if owner == <void *>self:
            py_machine.top = self._frames[self._height].mark
        self._height -= 1
        self.turn = self._frames[self._height].turn

    cpdef bint finished(self) except? -1:
        return (self.can_repeat and self._is_drawn_by_repetition()) or self._is_over(self._here())

    cpdef u64 identity(self) except? -1:
        return <u64>self._run(_fingerprint, self._here().state, PY_NONE)

    def identity_of(self, state):
        self._here()
        cdef char *mark = py_machine.top
        cdef u64 identity = <u64>self._run(_fingerprint, self._library.copy_of(state), PY_NONE)
        py_machine.top = mark
        return identity

    def move_text(self, int move):
        return self._library.codes.texts[move]

    # Time

    cpdef bint overdue(self) except? -1:
        cdef timespec now
        self._nodes += 1
        if self._nodes % NODES_A_LOOK:
            return False
        clock_gettime(CLOCK_MONOTONIC, &now)
        cdef int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec // 1_000_000
        if now_ms < self._due_ms:
            return False
        self._due_ms = now_ms + 1
        return True

    cpdef bint seen_finished(self) except? -1:
        return self.finished()

    # Results

    cdef bint _find_utilities(self, double *out) except -1:
        """It holds them to the contract, as `utilities_of` does."""
        cdef double total = 0, largest = 1
        cdef int seat
        if self.can_repeat and self._is_drawn_by_repetition():
            memset(out, 0, self.players * sizeof(double))
            return 0
        for seat in range(self.players):
            out[seat] = self._ask_number(UTILITY, seat)
            total, largest = total + out[seat], fmax(largest, fabs(out[seat]))
            if not (fabs(out[seat]) < 2.0**53 and out[seat] <= self._greatest):
                raise HandedBack("a utility is too large")
        if self._is_zero_sum and fabs(total) > 1e-9 * largest:
            raise HandedBack("the utilities do not add up to 0")

    cpdef bint utilities(self, Payoffs out) except -1:
        self._find_utilities(&out.values[0])

    cpdef double final_value(self, int seat) except? -2:
        cdef double utilities[MOST_SEATS]
        self._find_utilities(utilities)
        return utilities[seat]

    def utility(self, int seat):
        return self.final_value(seat)

    cpdef int margin(self) except? -1:
        return self.final_lead(self.turn)

    cpdef int final_lead(self, int seat) except? -1:
        cdef double utilities[MOST_SEATS]
        self._find_utilities(utilities)
        cdef double own = utilities[seat], rival = utilities[(seat + 1) % self.players]
        for other in range(self.players):
            if other != seat:
                rival = fmax(rival, utilities[other])
        cdef Ending *known = &self._endings[<u64><int64_t>(own - rival) % REMEMBERED_ENDINGS]
        if known.own != own or known.rival != rival or known.salt != self._salt:
            known[0] = Ending(own, rival, self._salt, self.margin_for((own, rival), 0))
        return known.margin

    # Estimates

    cpdef double estimated_value(self, int seat) except? -2:
        return fmax(-LARGEST, fmin(self._ask_number(ESTIMATE, seat), LARGEST)) if self._evaluates else 0

    cpdef bint estimates(self, Payoffs out) except -1:
        for seat in range(self.players):
            out.values[seat] = self.estimated_value(seat)

    cpdef int estimated_lead(self, int seat) except? -1:
        return to_estimate(self.estimated_value(seat))

    cpdef int evaluate(self) except? -1:
        return self.estimated_lead(self._seat) * (1 if self.turn == self._seat else -1)

    def reader(self, inputs):
        """The last one is kept, with all that it has looked up."""
        if self._library.reader is None or self._library.reader.inputs is not inputs:
            self._library.reader = NativeReader(inputs, self._library)
        return self._library.reader


include "reading.pxi"
