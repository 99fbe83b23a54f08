"""How good a two-seat position of dots and boxes looks: a weighted sum of features, in hundredths of a box.

Once the safe lines are gone, the seats give each other the short chains in turn. The one that must then
open a long chain has lost control: the other takes most of each, and double-deals to keep it so.
"""

from typing import Final

from ..fast.linear import Linear
from . import fitted
from .chains import Chains
from .sheet import Sheet

BOX: Final = 100

# The features
TRADED: Final = 0  # the net gain from the short chains
CONTROLLED: Final = 1  # the net gain from the long chains and loops
CONTROL: Final = 2  # whether the mover will have it, or the other seat
SIZE: Final = 3


def evaluate(model: Linear, sheet: Sheet, chains: Chains, lead: int) -> int:
    """`chains` is scratch space. A box that the mover can take now is as good as taken."""
    traded = control = controlled = 0
    if not sheet.offered and not sheet.safe_lines:
        chains.survey(sheet)
        # The mover gives first, and the singles go before the pairs. Two of a kind cancel out.
        odd_single, odd_pair = chains.singles & 1, chains.pairs & 1
        traded = -odd_single + odd_pair * (2 if odd_single else -2)
        controlled = _worth_of_control(sheet, chains)
        if controlled:
            control = 1 if odd_single != odd_pair else -1
    model.features[TRADED] = traded
    model.features[CONTROLLED], model.features[CONTROL] = control * controlled, control
    return BOX * (lead + sheet.offered) + model.total()


def _worth_of_control(sheet: Sheet, chains: Chains) -> int:
    """Keeping it hands over two boxes of each long chain and four of each loop, except in the last."""
    if not chains.long_chains and not chains.loops:
        return 0
    boxes = sheet.boxes_left - chains.singles - 2 * chains.pairs
    handed_over = 2 * chains.long_chains + 4 * chains.loops - (2 if chains.long_chains else 4)
    return max(boxes - 2 * handed_over, 1)  # control that costs too much can be given up


def in_boxes(estimate: int) -> float:
    return float(estimate) / BOX


FITTED: Final = Linear(fitted.WEIGHTS)
