"""What the server sends: answers, which carry their request's id as `re`, and news."""

from .archive import Book, Explore, Export, Log, Matches, Player, Position, Prints, Record, Review, Stats, TakeReview
from .base import Error, Event, Ok, Pong, View
from .courses import GameAdded, Grades, Part, Progress, Roster, Source, StoredFiles, Submission, Submissions
from .ladders import Ladder, LadderOpenings, LadderPlan, Ladders, Leaderboard
from .play import (
    Challenged,
    Declined,
    DrawOffered,
    Ended,
    GameOnOffer,
    Hint,
    Invitation,
    Lobby,
    Moved,
    State,
    Suggestion,
    TakebackDeclined,
    TakebackOffer,
    TakebackOffered,
    TakeHint,
    Welcome,
)
from .tournaments import Tournament, Tournaments
from .workers import CheckJob, LadderNeeds, OpeningsJob, Overdue, Program, Workers, WorkersBot, WorkerToken
