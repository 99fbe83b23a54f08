"""How good a two-seat position of dots and boxes looks: a weighted sum of features, in hundredths of a box.

Once the safe lines are gone, the seats give each other the short chains in turn. The one that must then
open a long chain has lost control: the other takes most of each, and double-deals to keep it so.
"""

from typing import Final

from .chains import Chains
from .sheet import Sheet

BOX: Final = 100  # of the mover's lead
OFFERED_BOX: Final = 90  # one that the mover can take now
TRADED_BOX: Final = 80  # the net gain from the short chains
CONTROLLED_BOX: Final = 70  # the net gain from the long chains and loops


def evaluate(sheet: Sheet, chains: Chains, lead: int) -> int:
    """`chains` is scratch space."""
    if sheet.offered or sheet.safe_lines:
        return BOX * lead + OFFERED_BOX * sheet.offered
    chains.survey(sheet)
    # The mover gives first, and the singles go before the pairs. Two of a kind cancel out.
    odd_single, odd_pair = chains.singles & 1, chains.pairs & 1
    traded = -odd_single + odd_pair * (2 if odd_single else -2)
    controlled = _worth_of_control(sheet, chains) * (1 if odd_single != odd_pair else -1)
    return BOX * lead + TRADED_BOX * traded + CONTROLLED_BOX * controlled


def _worth_of_control(sheet: Sheet, chains: Chains) -> int:
    """Keeping it hands over two boxes of each long chain and four of each loop, except in the last."""
    if not chains.long_chains and not chains.loops:
        return 0
    boxes = sheet.boxes_left - chains.singles - 2 * chains.pairs
    handed_over = 2 * chains.long_chains + 4 * chains.loops - (2 if chains.long_chains else 4)
    return max(boxes - 2 * handed_over, 1)  # control that costs too much can be given up


def in_boxes(estimate: int) -> float:
    return float(estimate) / BOX
