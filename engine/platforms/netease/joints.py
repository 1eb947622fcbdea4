"""NetEase's table of the multi-joint player, in model space: the right arm is at +x, as in Blockbench."""

from typing import NamedTuple

from ...model.space import Vec3


class Piece(NamedTuple):
    """One box of a Steve skin, and the rows of its sides that a bone wears."""

    uv: tuple[int, int]
    low: Vec3
    size: Vec3
    rows: tuple[int, int]
    inflate: float = 0.0


class Joint(NamedTuple):
    name: str
    parent: str | None
    pivot: Vec3
    piece: Piece | None = None
    optional: bool = False

    @property
    def needs_cube(self) -> bool:
        """The armour's bones, which wear the outer layer, may be empty."""
        return self.piece is not None and not self.piece.inflate

    @property
    def on_an_arm(self) -> bool:
        return self.name.removesuffix("Down").endswith(("Arm", "Sleeve", "Item"))


def _split(
    names: tuple[str, str],
    parent: str,
    pivots: tuple[Vec3, Vec3],
    whole: Piece,
    outer_uv: tuple[int, int],
    siblings: bool = False,
) -> list[Joint]:
    """A part and its outer layer, each cut in two at the lower pivot."""
    (inner, outer), (top, (x, y, z)) = names, pivots
    cut = round(whole.low[1] + whole.size[1] - y)
    upper, lower = whole._replace(rows=(0, cut)), whole._replace(rows=(cut, 12))
    return [
        Joint(inner, parent, top, upper),
        Joint(outer, inner, top, upper._replace(uv=outer_uv, inflate=0.25)),
        Joint(f"{inner}Down", parent if siblings else inner, (x, y, z), lower),
        Joint(f"{outer}Down", f"{inner}Down", (x, y + 0.25, z), lower._replace(uv=outer_uv, inflate=0.25)),
    ]


def _limb(uv: tuple[int, int], x: float, y: float) -> Piece:
    return Piece(uv, (x, y, -2), (4, 12, 4), (0, 12))


_HEAD = Piece((0, 0), (-4, 24, -4), (8, 8, 8), (0, 8))
_BODY = Piece((16, 16), (-4, 12, -2), (8, 12, 4), (0, 12))

JOINTS = (
    Joint("root", None, (0, 0, 0)),
    Joint("waist", "root", (0, 12, 0)),
    *_split(("body", "jacket"), "waist", ((0, 24, 0), (0, 16, 0)), _BODY, (16, 32), siblings=True),
    Joint("head", "body", (0, 24, 0), _HEAD),
    Joint("hat", "head", (0, 24, 0), _HEAD._replace(uv=(32, 0), inflate=0.5)),
    Joint("cape", "body", (0, 24, 3)),
    *_split(("leftArm", "leftSleeve"), "body", ((-5, 22, 0), (-5, 18, 0)), _limb((32, 48), -8, 12), (48, 48)),
    Joint("leftItem", "leftArmDown", (-6, 15, 1), optional=True),
    *_split(("rightArm", "rightSleeve"), "body", ((5, 22, 0), (5, 18, 0)), _limb((40, 16), 4, 12), (40, 32)),
    Joint("rightItem", "rightArmDown", (6, 15, 1), optional=True),
    *_split(
        ("leftLeg", "leftPants"), "root", ((-1.9, 12, 0), (-1.9, 6, 0)), _limb((16, 48), -3.9, 0), (0, 48)
    ),
    *_split(
        ("rightLeg", "rightPants"), "root", ((1.9, 12, 0), (1.9, 6, 0)), _limb((0, 16), -0.1, 0), (0, 32)
    ),
)

SKIN_SIZE = 64
SLIM_WIDTH = 3
SLIM_DROP = 0.5
"""How much lower vanilla's slim arms hang."""

Rectangle = tuple[float, float, float, float]


def side_rectangles(u: float, v: float, size: Vec3) -> dict[str, Rectangle]:
    """Where the four sides of a box lie when it is unfolded from (u, v): left, top, right, bottom."""
    width, height, depth = size
    edges = [u, u + depth, u + depth + width, u + 2 * depth + width, u + 2 * (depth + width)]
    sides = ("east", "north", "west", "south")
    return {side: (edges[at], v + depth, edges[at + 1], v + depth + height) for at, side in enumerate(sides)}
