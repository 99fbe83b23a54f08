"""The cheapest route, on the map of Romania in Russell and Norvig's Artificial Intelligence: A Modern Approach.

The search makes a utility as high as it can, so a cost is a negative one.

plyhall solve examples/romania.py
plyhall solve examples/romania.py,start=Timisoara,goal=Neamt
"""

from dataclasses import dataclass, replace

from plyhall.games import State

ROADS = {
    "Arad": {"Sibiu": 140, "Timisoara": 118, "Zerind": 75},
    "Bucharest": {"Fagaras": 211, "Giurgiu": 90, "Pitesti": 101, "Urziceni": 85},
    "Craiova": {"Drobeta": 120, "Pitesti": 138, "Rimnicu-Vilcea": 146},
    "Drobeta": {"Craiova": 120, "Mehadia": 75},
    "Eforie": {"Hirsova": 86},
    "Fagaras": {"Bucharest": 211, "Sibiu": 99},
    "Giurgiu": {"Bucharest": 90},
    "Hirsova": {"Eforie": 86, "Urziceni": 98},
    "Iasi": {"Neamt": 87, "Vaslui": 92},
    "Lugoj": {"Mehadia": 70, "Timisoara": 111},
    "Mehadia": {"Drobeta": 75, "Lugoj": 70},
    "Neamt": {"Iasi": 87},
    "Oradea": {"Sibiu": 151, "Zerind": 71},
    "Pitesti": {"Bucharest": 101, "Craiova": 138, "Rimnicu-Vilcea": 97},
    "Rimnicu-Vilcea": {"Craiova": 146, "Pitesti": 97, "Sibiu": 80},
    "Sibiu": {"Arad": 140, "Fagaras": 99, "Oradea": 151, "Rimnicu-Vilcea": 80},
    "Timisoara": {"Arad": 118, "Lugoj": 111},
    "Urziceni": {"Bucharest": 85, "Hirsova": 98, "Vaslui": 142},
    "Vaslui": {"Iasi": 92, "Urziceni": 142},
    "Zerind": {"Arad": 75, "Oradea": 71},
}
STRANDED = 10_000  # dearer than any route


@dataclass(frozen=True)
class Romania(State):
    start: str = "Arad"
    goal: str = "Bucharest"
    driven: tuple = ()  # the towns after the start

    players = 1

    def __post_init__(self):
        if self.start not in ROADS or self.goal not in ROADS:
            raise ValueError(f"the towns are {', '.join(ROADS)}")

    @property
    def route(self):
        return (self.start, *self.driven)

    def cost(self):
        return sum(ROADS[here][there] for here, there in zip(self.route, self.driven, strict=False))

    def moves(self):  # no town twice, so every journey ends
        here = self.route[-1]
        return [] if here == self.goal else [town for town in ROADS[here] if town not in self.route]

    def play(self, move):
        return replace(self, driven=(*self.driven, move))

    def utility(self, seat):
        return -self.cost() if self.route[-1] == self.goal else -STRANDED

    def __str__(self):
        return f"{' > '.join(self.route)}: {self.cost()} km. The goal is {self.goal}."
