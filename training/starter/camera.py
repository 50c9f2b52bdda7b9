"""The virtual camera: a window that moves over a still, so that motion and timing are known exactly."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from training.starter.shot import Shot, node_points
from training.starter.still import Still

# What each move does in one step: (x, y, zoom). The picture slides the other way from the camera.
MOVES = {
    "hold": (0, 0, 0),
    "advance": (0, 0, 1),
    "withdraw": (0, 0, -1),
    "left": (-1, 0, 0),
    "right": (1, 0, 0),
    "up": (0, -1, 0),
    "down": (0, 1, 0),
}
MOVE_ODDS = (0.26, 0.17, 0.17, 0.1, 0.1, 0.1, 0.1)
SPEEDS = (0.011, 0.06)  # of the frame, in one step
JERKY = 0.55  # of training clips. In real video, a step strays as far as it goes
TRIES = 10  # framings to choose from, when a thing must be missed


def plan_shot(still: Still, frames: int, rng: np.random.Generator, props: Sequence[Still] = ()) -> Shot:
    """`props` are stills with instrument masks that may be put in front."""
    masked = sorted(still.maps.keys() & {"polyp", "instrument", "gallbladder"})
    # A close-up may miss a thing, which gives a fair "no". The held-out sources have next to no other.
    # Stills without masks get close-ups too, or zoom would give the answer away.
    odds = (0.5 if masked else 0.3) if still.split == "train" else (0.7 if masked else 0)
    close_up = bool(rng.random() < odds)
    avoided = str(rng.choice(masked)) if masked and close_up and rng.random() < 0.6 else None
    shot = _moving(still, frames, close_up, avoided, rng)
    if props and still.procedure != "none" and rng.random() < (0.25 if still.source == "endoscapes" else 0.1):
        prop = _moving(
            props[int(rng.integers(len(props)))], frames, False, None, rng, span=rng.uniform(0.75, 0.9)
        )
        shot = replace(shot, prop=prop)

    length = min(int(rng.integers(1, 4)), max(1, frames // 2))
    start = int(rng.integers(0, frames // 2 - length + 1)) if frames > 1 else 0
    early = range(start, start + length)
    brief = tuple(early if rng.random() < 0.5 else (frames - 1 - frame for frame in early))
    odds_of_trouble = (0.58, 0.21, 0.21) if frames > 1 else (0.85, 0.05, 0.1)  # it spoils all of a still
    trouble = rng.choice(["none", "blocked", "blurred"], p=odds_of_trouble)
    throughout = rng.random() < (0.25 if trouble == "blurred" else 0.08)
    troubled = tuple(range(frames)) if throughout else brief
    return replace(
        shot,
        blocked=troubled if trouble == "blocked" else (),
        blurred=troubled if trouble == "blurred" else (),
    )


def plan_glimpse(still: Still, frames: int, rng: np.random.Generator) -> Shot | None:
    """A clip that holds the still's polyp or instrument for a frame or two, or None if no view misses it.

    Other frames cut to a second view without it, so that a mere change of picture tells nothing.
    """
    thing = "polyp" if "polyp" in still.maps else "instrument"
    if thing not in still.maps or frames < 6:
        return None
    views = [_moving(still, frames, True, thing, rng, "hold") for _ in range(2)]
    if any(view.covers(24)[thing].any() for view in views):
        return None
    others = (_moving(still, frames, True, None, rng, "hold") for _ in range(TRIES))
    if not (showing := next((v for v in others if v.covers(24)[thing].mean((1, 2)).min() > 0.04), None)):
        return None
    length, windows = int(rng.integers(1, 3)), views[0].windows.copy()
    first, second = np.sort(rng.choice(frames - 2 * length + 2, 2, replace=False))
    for view, start in zip((views[1], showing), rng.permutation([first, second + length - 1]), strict=True):
        windows[start : start + length] = view.windows[start : start + length]
    return replace(views[0], velocity=None, windows=windows, warps=0 * views[0].warps)


def _moving(
    still: Still,
    frames: int,
    close_up: bool,
    avoided: str | None,
    rng: np.random.Generator,
    move: str | None = None,
    span: float | None = None,
) -> Shot:
    move = move or str(rng.choice(list(MOVES), p=MOVE_ODDS))
    speed: float = (
        0 if move == "hold" else np.exp(rng.uniform(*np.log(SPEEDS))) * (0.6 if avoided or span else 1)
    )
    speed = speed and max(speed, SPEEDS[0])
    # No hand moves along one axis alone, at one pace, or without shake and roll.
    stray = rng.normal(0, 1, 3) * (speed * rng.choice([0.06, 0.4]) or 0.0007)
    velocity = np.array(MOVES[move]) * speed * [1, 1, 1.3] + stray
    pace = np.convolve(rng.gamma(rng.choice([1.0, 8.0]), size=frames + 1), [1, 1], "valid")
    steps = np.outer(pace / pace[frames > 1 :].mean(), [*velocity, rng.normal(0, 0.25 * speed)])
    path = np.cumsum(steps, axis=0) + rng.normal(0, rng.uniform(0, 0.0025), (frames, 4))
    if still.split == "train" and frames > 2 and rng.random() < JERKY:
        path += _jerks(frames, rng) * (speed or 0.004) * rng.uniform(0.2, 1.2) * [1, 1, 0.7, 0.5]
    travel = np.stack([pose(*place) for place in path - path[frames // 2]])

    span = span or (rng.uniform(0.36, 0.6) if close_up else rng.uniform(0.78, 1.02))
    shape, turn = _shape(still, span, rng), _orientation(still, rng)
    warps, seed = _warps(travel, rng), int(rng.integers(2**31))
    shots = [
        Shot(still, seed, velocity if frames > 1 else None, close_up, framed @ turn @ travel, warps)
        for framed in (_framing(still, shape, rng) for _ in range(TRIES if avoided else 1))
    ]
    return min(shots, key=lambda shot: shot.covers(12)[avoided].sum()) if avoided else shots[0]


def _jerks(frames: int, rng: np.random.Generator) -> np.ndarray:
    """(frames, 4): a detour that ends where it began, so that the clip's net motion stays as it was."""
    steps = rng.normal(0, 0.5**0.5, (frames, 4))
    steps = steps[1:] + steps[:-1]
    return np.pad(np.cumsum(steps - steps.mean(0), axis=0), [(1, 0), (0, 0)])


def pose(x: float, y: float, zoom: float, roll: float = 0) -> np.ndarray:
    cos, sin = np.exp(-zoom) * np.cos(roll), np.exp(-zoom) * np.sin(roll)
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]])


def _shape(still: Still, span: float, rng: np.random.Generator) -> np.ndarray:
    """The share of the field of view's width and height that a frame takes."""
    narrowing = rng.uniform(0.7, 1) if still.procedure == "laparoscopy" else np.exp(rng.normal(0, 0.07))
    return np.array([span * narrowing, span])


def _framing(still: Still, shape: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    corner, far = np.reshape(still.field_of_view, (2, 2))
    centre = 0.5 + rng.uniform(-1, 1, 2) * np.maximum(0.04, (1 - shape) / 2)
    window = np.diag([*(far - corner) * shape, 1])
    window[:2, 2] = corner + (far - corner) * centre
    return window


def _orientation(still: Still, rng: np.random.Generator) -> np.ndarray:
    """A flexible endoscope has no up; a laparoscope keeps its horizon."""
    free = still.procedure in ("colonoscopy", "gastroscopy")
    flip = -1 if rng.random() < (0.5 if free else 0.3) else 1
    return pose(0, 0, 0, rng.normal(0, 0.12) + free * rng.integers(4) * np.pi / 2) @ np.diag([flip, 1, 1])


def _warps(travel: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Near tissue slides further than far tissue, and some is pushed about whatever the camera does."""
    nodes, frames = node_points(), len(travel)
    slide = np.einsum("tij,jyx->tiyx", travel[:, :2, :2], nodes) + travel[:, :2, 2:, None] - nodes
    relief = _bump(rng, 0.15, 0.35) - _bump(rng, 0.15, 0.35)
    warps = slide * (relief - relief.mean()) * rng.uniform(0, 0.45)
    for _ in range(rng.integers(3)):
        swing = np.sin((np.arange(frames) - frames // 2) * rng.uniform(0.2, 0.7))
        warps += np.outer(swing, rng.normal(0, 0.028, 2))[..., None, None] * _bump(rng, 0.09, 0.2)
    return warps


def _bump(rng: np.random.Generator, narrowest: float, widest: float) -> np.ndarray:
    distance = np.linalg.norm(node_points() - rng.uniform(-0.4, 0.4, (2, 1, 1)), axis=0)
    return np.exp(-0.5 * (distance / rng.uniform(narrowest, widest)) ** 2)
