"""Signs: the few dozen numbers in which the tower tells the decoder what it sees. T frames.

Each has a name, which gives it its direction among the decoder's words, and a weight in the tower's loss.
"""

from typing import Any

import numpy as np

from training.data.example import Targets
from training.starter.facts import CLEARLY_IN_VIEW, SIZE, facts_of, motion_facts
from training.starter.questions import ACTIONS, PROCEDURES, impossible_in
from training.starter.shot import Shot, frame_points
from training.starter.still import INSTRUMENTS, PHASES, THINGS

FLOW_UNIT = 0.025  # of the frame, in one step
SLOW = 0.5  # in those units. Anything faster gives only its direction
COVERED = 2.0  # a thing may fill little of its token, so its sign is louder than the rest
PLACE = 3.0  # from one edge of the frame to the other

# Of each place in a frame.
HERE = {"polyp here": 3.0, "instrument here": 2.0, "gallbladder here": 1.0}
HERE |= {f"{name} here": 1.5 for name in INSTRUMENTS}
DRIFT = {"moves right": 1.0, "moves down": 1.0}
LOCAL = HERE | DRIFT | {"right": 0.3, "lower": 0.3}
# Of a frame as a whole.
SURGERY = (*PHASES, *ACTIONS.values())
LOOK = {"polyp": 2.0, "instrument": 2.0, "gallbladder": 1.0, "shaft": 1.5} | dict.fromkeys(INSTRUMENTS, 0.5)
LOOK |= dict.fromkeys(PROCEDURES, 0.5) | dict.fromkeys(SURGERY, 0.2) | {"blocked": 1.0, "blurred": 1.0}
MOTION = dict.fromkeys(("pans left", "pans up", "advancing", "moving"), 2.0)
SCENE = LOOK | {"late": 0.5} | MOTION
SIGNS = LOCAL | SCENE

TRAVELS = {"advancing": 1, "neither": 0, "withdrawing": -1}
PANS = {"left": (1, 0), "right": (-1, 0), "up": (0, 1), "down": (0, -1), "none": (0, 0)}


def local_signs(targets: Targets) -> np.ndarray:
    """(T, len(LOCAL), size, size), with NaN for what is unknown."""
    maps, flow = targets.maps.astype(np.float32), targets.flow.astype(np.float32)
    frames, _, size, _ = maps.shape
    maps[targets.scene[:, [list(SCENE).index(thing) for thing in THINGS]] == 0] = 0
    places = np.broadcast_to(PLACE * frame_points(size), flow.shape)
    net = np.ma.masked_invalid(flow).mean(0).filled(np.nan) if frames > 1 else np.zeros_like(flow[0])
    drift = np.broadcast_to(net / np.abs(net).max(0).clip(SLOW), flow.shape)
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
    signs |= {name: np.full(len(steps), value) for name, value in zip(MOTION, _motion(shot), strict=True)}
    return np.stack([signs[name] for name in SCENE], axis=1).astype(np.float32)


def _motion(shot: Shot) -> list[Any]:
    """The clip's net motion, in whole numbers. A close call is unknown."""
    if len(shot.windows) == 1:
        return [0] * len(MOTION)
    facts = motion_facts(*shot.velocity) if shot.velocity is not None and len(shot.clear) > 1 else {}
    pan = PANS.get(str(facts.get("pan")), (np.nan, np.nan))
    return [*pan, TRAVELS.get(str(facts.get("travel")), np.nan), facts.get("moving", np.nan)]
