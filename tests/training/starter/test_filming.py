"""The virtual camera's labels against what its pixels show."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from training.starter.camera import _jerks, plan_glimpse, plan_shot
from training.starter.facts import facts_of
from training.starter.filming import film
from training.starter.shot import frame_points
from training.starter.signs import FLOW_UNIT, SCENE
from training.starter.still import Still, mask_map, surveyed, without_border
from training.starter.targets import targets_of

SIZE = 128


def still_of(pixels, **labels):
    return Still(
        "test", "test", "test", "colonoscopy", lambda: (pixels, np.ones(pixels.shape[:2], bool)), **labels
    )


def clear_shot(still, seed):
    return replace(plan_shot(still, 8, np.random.default_rng(seed)), blocked=(), blurred=())


@pytest.mark.parametrize("seed", range(40))
def test_the_move_and_the_flow_target_agree_with_optical_flow(seed):
    noise = np.random.default_rng(0).integers(30, 220, (18, 18, 3), dtype=np.uint8)
    shot = clear_shot(still_of(cv2.resize(noise, (320, 320), interpolation=cv2.INTER_CUBIC)), seed)
    grey = [cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in film(shot, SIZE, 0.1).frames]
    finder, middle = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM), np.s_[24:-24, 24:-24]
    flows = [finder.calc(grey[n], grey[n + 1], None) for n in range(7)]
    flow, points = np.mean(flows, axis=0)[middle] / SIZE, frame_points(SIZE).transpose(1, 2, 0)[middle]
    # The picture slides against the camera, and spreads when the camera advances.
    (x, y), zoom = -flow.mean((0, 1)), (flow * points).sum() / (points**2).sum()
    facts = facts_of(shot)
    signs = {"left": -x, "right": x, "up": -y, "down": y, "advancing": zoom, "withdrawing": -zoom}
    assert all(signs[facts[name]] > 0.002 for name in ("pan", "travel") if facts.get(name) in signs)
    assert facts.get("moving", True) or max(abs(x), abs(y)) < 0.008
    target = targets_of(shot).flow[..., 6:-6, 6:-6].astype(float).mean((0, 2, 3)) * FLOW_UNIT
    np.testing.assert_allclose(target, flow.mean((0, 1)), atol=0.006, rtol=0.15)
    told = dict(zip(SCENE, targets_of(shot).scene.mean(0), strict=True))
    pairs = [(told["pans left"], -x), (told["pans up"], -y), (told["advancing"], zoom)]
    assert all(sign * measured > 0 for sign, measured in pairs if abs(sign) > 0.8)


def polyps(*centres):
    mask = np.zeros((256, 256), np.uint8)
    for centre in centres:
        cv2.circle(mask, centre, 22, 1, -1)
    pixels = np.where(mask[..., None], [0, 200, 0], [150, 0, 0]).astype(np.uint8)
    return still_of(pixels, present={"polyp": True}, maps={"polyp": mask_map(mask)})


def green_in(shot):
    red, green, _ = np.moveaxis(film(shot, SIZE, 0.1).frames.astype(int), -1, 0)
    return green > red + 45


@pytest.mark.parametrize("seed", range(40))
def test_presence_place_and_drift_agree_with_the_pixels(seed):
    shot = clear_shot(polyps(np.random.default_rng(seed).integers(80, 176, 2).tolist()), seed)
    green, facts = green_in(shot), facts_of(shot)
    if facts.get("polyp") is False or "polyp_count" in facts:
        assert facts["polyp"] == green.any()
    if "polyp_count" in facts and not shot.close_up:  # so the rim hides none of it
        first, (y, x), last = (np.mean(np.nonzero(green[n]), axis=1) / SIZE - 0.5 for n in (0, 4, 7))
        quadrant = f"{'upper' if y < 0 else 'lower'} {'left' if x < 0 else 'right'}"
        assert facts.get("polyp_place") in (None, quadrant, "centre" if max(abs(x), abs(y)) < 0.12 else None)
        down, right = last - first
        drifts = {"left": -right, "right": right, "up": -down, "down": down}
        assert facts.get("polyp_drift") in (None, "none", max(drifts, key=drifts.get))


def test_two_polyps_are_counted():
    shots = (clear_shot(polyps((95, 128), (160, 128)), seed) for seed in range(30))
    assert {facts_of(shot).get("polyp_count") for shot in shots if not shot.close_up} - {None} == {2}


def test_a_glimpse_deserves_attention_in_just_the_frames_that_show_it():
    glimpses = [plan_glimpse(polyps((150, 150)), 8, np.random.default_rng(seed)) for seed in range(60)]
    glimpses = list(filter(None, glimpses))
    assert len(glimpses) > 5
    for shot in glimpses:
        shown = green_in(shot).any((1, 2))
        assert shown.sum() in (1, 2) and facts_of(shot)["polyp"]
        assert ((targets_of(shot).attention > 1 / 8) == shown).all()


def test_a_map_is_mirrored_where_the_pixels_are():
    still = polyps((120, 128))
    pixels, scene = still.read()
    scene[:, :90] = False
    filled = surveyed(replace(still, read=lambda: (pixels, scene)))
    truth = mask_map(without_border(pixels, scene)[..., 1] > 0) > 127
    assert truth[:, :30].any() and (truth != (filled.maps["polyp"] > 127)).mean() < 0.02
    assert filled.field_of_view == pytest.approx((90 / 256, 0, 1, 1), abs=0.02)


def test_only_the_blocked_frames_are_blocked():
    noise = np.random.default_rng(0).integers(0, 256, (32, 32, 3), dtype=np.uint8).repeat(8, 0).repeat(8, 1)
    shot = replace(clear_shot(still_of(noise), 1), blocked=(5, 6))
    contrast = film(shot, SIZE, 0.1).frames[:, 54:74, 54:74, 1].std((1, 2))
    assert np.flatnonzero(contrast < 0.35 * contrast.max()).tolist() == [5, 6]


def test_nothing_outside_the_scene_survives():
    scene = cv2.circle(np.zeros((60, 100), np.uint8), (50, 30), 28, 1, -1).astype(bool)
    scene[40:, :45] = False
    pixels = np.where(scene[..., None], np.random.default_rng(0).integers(1, 200, (60, 100, 3)), 255)
    filled = without_border(pixels, scene)
    assert filled.max() < 200
    assert (filled[scene] == pixels[scene]).all()


@pytest.mark.parametrize("frames", [3, 8])
def test_jerks_leave_a_clips_net_motion_as_it_was(frames):
    detours = np.stack([_jerks(frames, np.random.default_rng(seed)) for seed in range(50)])
    np.testing.assert_allclose(detours[:, [0, -1]], 0, atol=1e-9)
    assert np.diff(detours, axis=1).std() > 0.4
