"""The numbers of these rules: the source's, and the house rulings that fill its gaps."""

from dataclasses import dataclass

RESERVE = 5
AP_PER_WILLPOWER = 5
OUT = 7
# A hit of so many wounds on a player's character is put to the storyteller.
GRAVE_HIT = 4
LEVELS = ("Unhurt", "Bruised", "Hurt", "Injured", "Wounded", "Mauled", "Crippled", "Incapacitated")
# The least pool of each aptitude.
_APTITUDES = {
    11: "superhuman",
    10: "the human limit",
    7: "above average",
    5: "average competency",
    2: "below average",
    1: "barely capable",
}


@dataclass(frozen=True, slots=True)
class HouseRulings:
    action_dc: int = 5
    attack_dc: int = 3
    contest_dc: int = 0
    exceptional_margin: int = 5
    wound_penalties: tuple[int, ...] = (0, 1, 1, 2, 2, 5)
    soak: tuple[str, ...] = ("Stamina", "Armor")

    def assumed_dc(self, keyword: str, resisted: bool) -> int:
        """A Contest that nobody resists is as hard as any Action."""
        if keyword == "Contest" and resisted:
            return self.contest_dc
        return self.attack_dc if keyword == "Attack" else self.action_dc

    def penalty(self, wounds: int) -> int:
        return self.wound_penalties[min(wounds, OUT - 1) - 1] if wounds else 0


def aptitude(pool: int) -> str:
    return next((words for least, words in _APTITUDES.items() if pool >= least), "no aptitude")
