"""What is true of a shot. A fact that the labels leave open, or that is a close call, is left out."""

import numpy as np
from scipy import ndimage

from training.starter.shot import Shot, frame_points
from training.starter.still import INSTRUMENTS

SIZE = 40
CLEARLY_IN_VIEW = 0.004  # of the frame's area, through most of the clip
BRIEFLY_IN_VIEW = 0.03  # or in any one frame
STILL, MOVING = 0.004, 0.009  # of the frame in one step: below the first, or above the second
LEAD = 1.5  # of one axis over the other, for a direction to have a name


def facts_of(shot: Shot) -> dict[str, object]:
    frames, still = len(shot.windows), shot.still
    facts: dict[str, object] = {"blocked": _when(shot.blocked, frames)}
    if not shot.clear:
        return facts
    facts["procedure"] = still.procedure
    if not shot.blocked:
        facts["blurred"] = _when(shot.blurred, frames)
    if shot.velocity is not None and len(shot.clear) > 1:
        facts |= motion_facts(*shot.velocity)
    if not (shot.close_up or shot.prop):  # the whole scene is there to see
        facts |= {thing: True for thing, there in still.present.items() if there and thing not in still.maps}
        facts["phase"] = still.phase
    for thing, cover in shot.covers(SIZE).items():
        facts |= _about(thing, cover[shot.clear], shot)
    if any(facts.get(name) for name in INSTRUMENTS):
        facts["instrument"] = True
    return {name: value for name, value in facts.items() if value is not None}


def _when(troubled: tuple[int, ...], frames: int) -> str:
    if len(troubled) in (0, frames):
        return "throughout" if troubled else "never"
    return "early" if troubled[0] < frames / 2 else "late"


def motion_facts(x: float, y: float, zoom: float) -> dict[str, object]:
    sideways, depth = max(abs(x), abs(y)), abs(zoom)
    facts: dict[str, object] = {}
    if not STILL < max(sideways, depth) < MOVING:
        facts["moving"] = bool(max(sideways, depth) > STILL)
    if depth > max(MOVING, 0.6 * sideways):
        facts["travel"] = "advancing" if zoom > 0 else "withdrawing"
    elif depth < max(STILL, 0.15 * sideways):
        facts["travel"] = "neither"
    if sideways < max(STILL, 0.12 * depth):
        facts["pan"] = "none"
    elif sideways > 0.45 * depth:
        facts["pan"] = _direction(x, y)
    return facts


def _direction(x: float, y: float) -> str | None:
    if max(abs(x), abs(y)) < max(MOVING, LEAD * min(abs(x), abs(y))):
        return None
    return ("left" if x < 0 else "right") if abs(x) > abs(y) else ("up" if y < 0 else "down")


def _about(thing: str, cover: np.ndarray, shot: Shot) -> dict[str, object]:
    areas = cover.mean((1, 2))
    if not areas.any():
        # A named instrument's box holds its tip, and its shaft may still show.
        return {} if thing in INSTRUMENTS and thing in shot.still.maps else {thing: False}
    if np.median(areas) < CLEARLY_IN_VIEW:
        return {thing: True} if areas.max() > BRIEFLY_IN_VIEW else {}
    parts = _parts(cover[len(cover) // 2])
    facts: dict[str, object] = {thing: True, f"{thing}_place": _place(parts)}
    if thing == "polyp" and shot.velocity is not None:
        if all(len(_parts(end)) == len(parts) for end in cover[[0, -1]]):
            facts["polyp_count"] = len(parts) or None
        x, y = (shot.flow(SIZE)[shot.clear] * cover[:, None]).sum((0, 2, 3)) / cover.sum()
        if len(parts) == 1:
            facts["polyp_drift"] = "none" if max(abs(x), abs(y)) < STILL else _direction(x, y)
    return facts


def _parts(cover: np.ndarray) -> list[np.ndarray]:
    """The points (2, N) of each separate patch that is large enough to see."""
    labels, count = ndimage.label(cover > 0.4, np.ones((3, 3)))
    parts = (frame_points(SIZE)[:, labels == label] for label in range(1, count + 1))
    return [part for part in parts if part.shape[1] > CLEARLY_IN_VIEW * cover.size]


def _place(parts: list[np.ndarray]) -> str | None:
    if not parts:
        return None
    sides = [part[0].mean() for part in parts]
    if min(sides) < -0.15 and max(sides) > 0.15:
        return "both sides"
    points = np.hstack(parts)
    x, y = centre = points.mean(1)
    offsets = points - centre[:, None]
    if np.linalg.norm(offsets, axis=0).mean() > 0.25:
        return None  # in several places, or everywhere
    if max(abs(x), abs(y)) < 0.09:
        return "centre"
    if min(abs(x), abs(y)) < 0.07 or max(abs(x), abs(y)) < 0.14:
        return None
    return f"{'upper' if y < 0 else 'lower'} {'left' if x < 0 else 'right'}"
