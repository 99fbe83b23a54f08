"""What a client sends. docs/reference/protocol.md says what each one does."""

from .archive import (
    Book,
    Explore,
    Export,
    Log,
    Matches,
    Player,
    Position,
    PositionRequest,
    Prints,
    Record,
    Remember,
    Review,
    Reviewed,
    Stats,
    TakeReview,
)
from .base import MatchRequest, Part, Request, RequestId, Role
from .courses import (
    AddGame,
    AuthorRequest,
    Download,
    File,
    FinalRound,
    Grades,
    ImportRoster,
    Member,
    Progress,
    ResetToken,
    Roster,
    SetDeadline,
    Source,
    StoreFiles,
    Submission,
    Submissions,
    Submit,
    Upload,
    UploadedRequest,
)
from .ladders import (
    Anchor,
    CloseLadder,
    Entrant,
    Intake,
    Ladder,
    LadderOpenings,
    Ladders,
    Leaderboard,
    Opening,
    OpenLadder,
    ResumeLadder,
    Sprt,
    Void,
)
from .play import (
    Abort,
    Accept,
    Cancel,
    Challenge,
    Decline,
    DeclineTakeback,
    Draw,
    Hello,
    Hint,
    Hinted,
    Invitation,
    Lobby,
    Move,
    Ping,
    Resign,
    Seek,
    Suggest,
    Takeback,
    TakeHint,
    Unwatch,
    Watch,
)
from .tournaments import (
    EndTournament,
    JoinTournament,
    LeaveTournament,
    OpenTournament,
    StartTournament,
    Tournament,
    Tournaments,
)
from .workers import CannotRun, Fetch, JobDone, LastWords, Workers, WorkerToken

# The requests, by the part of the server that answers them.
PlayRequest = Move | Resign | Draw | Abort | Takeback | DeclineTakeback
HintRequest = Hint | TakeHint | Hinted
LobbyRequest = Seek | Challenge | Accept | Decline | Cancel | Invitation | Lobby | Suggest
_StoredMatchRequest = Record | Matches | Export | Stats | Player | Log | Prints | Review | TakeReview | Reviewed
ArchiveRequest = _StoredMatchRequest | Position | Explore | Book | Remember
LadderRequest = Leaderboard | Ladders | Ladder | OpenLadder | LadderOpenings | CloseLadder | ResumeLadder | Void
TournamentCommand = JoinTournament | LeaveTournament | StartTournament | EndTournament
TournamentRequest = OpenTournament | Tournaments | Tournament | TournamentCommand
RosterRequest = Roster | ResetToken | ImportRoster
_HandingInRequest = Upload | Submit | Submission | Source | Progress
CourseRequest = _HandingInRequest | StoreFiles | AddGame | Submissions | SetDeadline | FinalRound | Grades | Download
WorkerRequest = Fetch | CannotRun | JobDone | LastWords | Workers | WorkerToken
OtherRequest = Hello | Ping | Watch | Unwatch | HintRequest | RosterRequest
_CompetitionRequest = LadderRequest | TournamentRequest | CourseRequest
AnyRequest = PlayRequest | LobbyRequest | ArchiveRequest | _CompetitionRequest | WorkerRequest | OtherRequest
