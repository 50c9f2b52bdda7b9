"""What a shot tells the vision tower beyond its questions."""

import numpy as np

from training.data.example import Targets
from training.starter.facts import CLEARLY_IN_VIEW
from training.starter.shot import Shot
from training.starter.signs import FLOW_UNIT, scene_signs
from training.starter.still import THINGS

SIZE = 32
BACKGROUND_SHARE = 0.03  # the attention due to a frame without a finding, where one with a finding gets 1


def targets_of(shot: Shot) -> Targets:
    frames, covers = len(shot.windows), shot.covers(SIZE)
    maps = np.stack([covers.get(thing, np.full((frames, SIZE, SIZE), np.nan)) for thing in THINGS], axis=1)
    flow = np.full((frames, 2, SIZE, SIZE), np.nan) if shot.velocity is None else shot.flow(SIZE) / FLOW_UNIT
    maps[list(shot.blocked)] = flow[list(shot.blocked)] = np.nan
    findings = np.nan_to_num(maps[:, [THINGS.index("polyp"), THINGS.index("instrument")]]).mean((2, 3))
    shares = BACKGROUND_SHARE + (findings.max(1) / CLEARLY_IN_VIEW).clip(max=1)
    shares[list(shot.blocked)] = 0 if shot.clear else 1
    shares = (shares / shares.sum()).astype(np.float32)
    return Targets(maps.astype(np.float16), flow.astype(np.float16), shares, scene_signs(shot))
