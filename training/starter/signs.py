"""Signs: the few dozen numbers in which the tower tells the decoder what it sees. T frames.

Each has a name, which gives it its direction among the decoder's words, and a weight in the tower's loss.
"""

from typing import Any

import numpy as np

from training.data.example import Targets
from training.starter.facts import CLEARLY_IN_VIEW, SIZE, facts_of
from training.starter.questions import ACTIONS, PROCEDURES, impossible_in
from training.starter.shot import Shot, frame_points
from training.starter.still import INSTRUMENTS, PHASES, THINGS

FLOW_UNIT = 0.025  # of the frame, in one step
SLOW = 0.5  # in those units. Anything faster gives only its direction
COVERED = 2.0  # a thing may fill little of its token, so its sign is louder than the rest

# Of each place in a frame.
LOCAL = {"polyp here": 3.0, "instrument here": 2.0, "gallbladder here": 1.0}
LOCAL |= {f"{name} here": 1.5 for name in INSTRUMENTS}
LOCAL |= {"moves right": 1.0, "moves down": 1.0, "right": 0.3, "lower": 0.3}
# Of a frame as a whole.
MOTION = dict.fromkeys(("pans left", "pans up", "advancing", "moving"), 2.0)
SURGERY = (*PHASES, *ACTIONS.values())
SCENE = {"polyp": 2.0, "instrument": 2.0, "gallbladder": 1.0, "shaft": 1.5} | dict.fromkeys(INSTRUMENTS, 0.5)
SCENE |= dict.fromkeys(PROCEDURES, 0.5) | dict.fromkeys(SURGERY, 0.2)
SCENE |= {"blocked": 1.0, "blurred": 1.0, "late": 0.5} | MOTION
SIGNS = LOCAL | SCENE


def local_signs(targets: Targets) -> np.ndarray:
    """(T, len(LOCAL), size, size), with NaN for what is unknown."""
    maps, flow = targets.maps.astype(np.float32), targets.flow.astype(np.float32)
    frames, _, size, _ = maps.shape
    maps[targets.scene[:, [list(SCENE).index(thing) for thing in THINGS]] == 0] = 0
    places = np.broadcast_to(3 * frame_points(size), flow.shape)
    drift = _direction(flow) if frames > 1 else np.zeros_like(flow)
    return np.concatenate([COVERED * np.minimum(1.5 * maps, 1), drift, places], axis=1)


def scene_signs(shot: Shot) -> np.ndarray:
    """(T, len(SCENE)), with NaN for what is unknown."""
    steps, still = np.arange(len(shot.windows)), shot.still
    known: dict[str, Any] = impossible_in(still.procedure) | facts_of(shot)
    known |= {name: name == still.procedure for name in PROCEDURES}
    if still.procedure != "laparoscopy":
        known |= dict.fromkeys((*INSTRUMENTS, *SURGERY, "gallbladder"), False)
    if "phase" in known:
        known |= {name: name == still.phase for name in PHASES}
        if still.actions:
            known |= {name: verb in still.actions.values() for verb, name in ACTIONS.items()}
    for thing, cover in shot.covers(SIZE).items():
        if thing not in INSTRUMENTS and (area := cover.mean((1, 2))).any():
            known[thing] = np.select([area > CLEARLY_IN_VIEW, area == 0], [1, 0], np.nan)
    known["blurred"] = np.isin(steps, shot.blurred)

    blocked = np.isin(steps, shot.blocked)
    signs = {name: np.where(blocked, 0, known.get(name, np.nan)) for name in SCENE if name != "blocked"}
    signs |= {"blocked": blocked, "late": (steps - steps.mean()) / max(1, steps.mean())}
    for name, value in zip(MOTION, _motion(shot), strict=True):
        signs[name] = np.where(blocked, np.nan, value)
    return np.stack([signs[name] for name in SCENE], axis=1).astype(np.float32)


def _motion(shot: Shot) -> list[float]:
    if shot.velocity is None:  # a still, or a clip with cuts
        return [0 if len(shot.windows) == 1 else np.nan] * len(MOTION)
    x, y, zoom = _direction(shot.velocity[None] / FLOW_UNIT)[0]
    return [-x, -y, zoom, max(abs(x), abs(y), abs(zoom))]


def _direction(motion: np.ndarray) -> np.ndarray:
    return motion / np.abs(motion).max(1, keepdims=True).clip(SLOW)
