"""What an answer means, as people write it on paper or type it, in English or in Chinese."""

import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction

DECIMAL = r"(?:\d+\.?\d*|\.\d+)"
NUMBER = re.compile(rf"([+-]?{DECIMAL})(?: */ *({DECIMAL}))? *(%?)")
LOOKALIKES = str.maketrans("。−–—⁄∕÷≦⩽≧⩾﹥﹤〉〈》《", ".---///≤≤≥≥><><><", "\ufe0f\u200b")

YES = "yes|y|true|t|是的?|对的?|正确|[√✓✔✅☑]"
NO = "no|n|false|f|否|不是?|不对|错的?|错误|[x×✗✘✕✖❌☒]"
RIPE = r"ripe|good|是?(?:好瓜?|正[例类]|熟瓜?)|\+?1"
UNRIPE = r"unripe|notripe|bad|(?:不是|非|不)(?:好瓜?|熟瓜?)|是?(?:坏瓜?|[反负][例类]|生瓜)|-1"
BETTER = "(?:itis|itdoes)?better|itis|(?:集成)?(?:更|较)?(?:好|优于?)"
WORSE = (
    "(?:itis)?(?:notbetter|worse)|itisnot|(?:集成)?(?:(?:不|没有|并不)更?(?:好|优于?)|不如|更?差)"
)

ATTRIBUTES = {"density": "density|密度", "sugar": "sugar(?:content)?|含糖[率量]?|糖[度分]?"}
#: No melon lies on a cut, so > and ≥ give the same stump.
SIDES = {
    ">": ">=?|=>|≥|(?:greater|more|higher|larger)than(?:orequalto)?|above|over|exceeds|atleast"
    "|[大高]于(?:或?等于)?|超过|不[小低]于",
    "<=": "<=?|=<|≤|(?:less|lower|smaller)than(?:orequalto)?|below|under|atmost"
    "|[小低]于(?:或?等于)?|不超过|不[大高]于",
}
ATTRIBUTE = f"(?P<attribute>{'|'.join(ATTRIBUTES.values())})"
SIDE, CUT = f"(?:is)?(?P<side>{'|'.join(SIDES.values())})", r"(?P<cut>\d[.,]5)0*"
IF = f"(?:(?P<before>{RIPE}|{UNRIPE})(?:if|when|:))?(?:if|若|如果|当)?"
THEN = f"时?(?:,?(?:then|is|[则即]?判?[为是]?|→|->|=>|:)(?P<after>{RIPE}|{UNRIPE}))?"


def plain(text: str) -> str:
    """In lower case, with the usual form of each character, and with no full stop at the end."""
    apart = re.sub("[①-⑳]", r" \g<0> ", text)  # or ②⑦ would become 27
    text = unicodedata.normalize("NFKC", apart).translate(LOOKALIKES).strip().lower()
    return re.sub(r"(?<=[^.])\.$", "", text)


def numbers(text: str, unit: str) -> list[tuple[Fraction, bool]]:
    """Each number in "ε = 3/17 ≈ 0.18", and whether it is a fraction. The last part must be one."""
    parts = [_number(part, unit) for part in re.split("约?等于|约为?|[=≈]", text)]
    return [part for part in parts if part] if parts[-1] else []


def _number(text: str, unit: str) -> tuple[Fraction, bool] | None:
    text = re.sub("^百分之(.*)", r"\1%", text.strip().replace(",", "."))
    text = re.sub(r"^(\d+)分之(\d+)$", r"\2/\1", re.sub(r"^([+-]) +", r"\1", text))
    if unit:
        text = re.sub(r"%(\^?2)?$" if unit == "%²" else "%$", "", text)
    if not (found := NUMBER.fullmatch(text)) or (found[2] and not Fraction(found[2])):
        return None
    top, bottom, percent = found.groups()
    return Fraction(top) / Fraction(bottom or 1) / (100 if percent else 1), bool(bottom)


def melons(text: str) -> set[int]:
    """The numbers in "2, 7" or "第2、7号瓜", or none if the text says anything else."""
    between = r"[\s,;、&#()\[\]{}第和与及号个瓜]|西瓜|样本|and|melons?|no\.|x"
    listed = re.fullmatch(rf"(?:\d|{between})+", text)
    return set(map(int, re.findall(r"\d+", text))) if listed else set()


def stump(text: str) -> str | None:
    """Where a stump says ripe, in the form "sugar<=2.5"."""
    text = "".join(text.split())
    usual = re.fullmatch(IF + ATTRIBUTE + SIDE + CUT + THEN, text)
    if not (found := usual or re.fullmatch(IF + CUT + SIDE + ATTRIBUTE + THEN, text)):
        return None
    above = (_meaning(found["side"], SIDES) == ">") == bool(usual)
    if re.fullmatch(UNRIPE, found["after"] or found["before"] or ""):
        above = not above
    attribute, cut = _meaning(found["attribute"], ATTRIBUTES), found["cut"].replace(",", ".")
    return f"{attribute}{'>' if above else '<='}{cut}"


def ripe(text: str) -> str | None:
    """The answer, "yes" or "no", to whether a melon is called ripe."""
    return _yes_or_no(text, RIPE, UNRIPE)


def better(text: str) -> str | None:
    """The answer, "yes" or "no", to whether the ensemble is better."""
    return _yes_or_no(text, BETTER, WORSE)


def _yes_or_no(text: str, yes: str, no: str) -> str | None:
    """It may be said twice, as in "是，好瓜" or "ripe (+1)", if both say the same."""
    words = {"yes": f"{YES}|{yes}", "no": f"{NO}|{no}"}
    parts = re.findall("[^,;()!]+", "".join(text.split()))
    meanings = {_meaning(part, words) for part in parts}
    return meanings.pop() if len(meanings) == 1 else None


def _meaning(text: str, words: Mapping[str, str]) -> str | None:
    return next((word for word, ways in words.items() if re.fullmatch(ways, text)), None)
