"""The numbers of these rules: the source's, and the house rulings that fill its gaps."""

from dataclasses import dataclass

HIGHEST_RATING = 5
DECISIVE_MARGIN = 5
UNNAMED_CONSEQUENCE = "Setback"


@dataclass(frozen=True, slots=True)
class HouseRulings:
    scene_ap: int = 3
    failure_earns_ap: bool = False
    # The source lets only a defender use more than one of their own aspects.
    several_aspects: bool = True
    # Whether a beaten defender's attack on the winner is cancelled without a Raise.
    must_raise: bool = True
