"""A planned shot becomes pixels, with what real endoscopes add. None of it depends on the labels."""

import cv2
import numpy as np

from models.video.clip import Clip
from training.starter.shot import Shot, frame_points, sample
from training.starter.still import without_border

GREY = np.array([0.3, 0.59, 0.11])
NARROW_BAND = np.array([[0.25, 0.6, 0], [0, 0.55, 0.55], [0, 0.35, 0.6]])  # roughly, from white light


def film(shot: Shot, size: int, spacing: float) -> Clip:
    rng = np.random.default_rng(shot.seed)
    frames = _scene(shot, size, rng)
    _add_glints(frames, shot, rng)
    for index in shot.blurred:
        frames[index] = _blurred(frames[index], rng)
    if shot.blocked:
        _cover(frames, shot.blocked, rng)
    if shot.still.split == "train" and len(frames) > 1 and rng.random() < 0.4:
        _flicker(frames, rng)
    _record(frames, rng)
    return Clip(frames, tuple(index * spacing for index in range(len(frames))))


def rim_mask(shape: str, size: int, rng: np.random.Generator) -> np.ndarray:
    x, y = np.abs(frame_points(size))
    if shape == "round":  # often cut off above and below
        return np.hypot(x, y * rng.uniform(0.55, 1)) < rng.uniform(0.5, 0.58)
    return x + y < (rng.uniform(0.8, 0.93) if shape == "octagon" else 1)


def _scene(shot: Shot, size: int, rng: np.random.Generator) -> np.ndarray:
    still = shot.still
    narrow_band = still.split == "train" and still.procedure == "colonoscopy" and rng.random() < 0.06
    frames = sample(_graded(without_border(*still.read()), narrow_band, rng), shot.places(size))
    if shot.prop:
        front = np.clip(6 * shot.prop.covers(size)["instrument"] - 3.3, 0, 1)
        for frame, tool, share in zip(frames, _scene(shot.prop, size, rng), front, strict=True):
            frame[:] = cv2.blendLinear(tool, frame, share, 1 - share)
    return frames


def _graded(pixels: np.ndarray, narrow_band: bool, rng: np.random.Generator) -> np.ndarray:
    """Another endoscope's colour, exposure and sharpening."""
    mixing = GREY + np.exp(rng.normal(0, 0.2)) * (np.eye(3) - GREY) + rng.normal(0, 0.025, (3, 3))
    pixels = cv2.transform(pixels, NARROW_BAND @ mixing if narrow_band else mixing)
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, 0.18))
    curve = 255 * levels * np.exp(rng.normal(0, 0.15) + rng.normal(0, (0.03, 0.05, 0.1)))
    graded = cv2.LUT(pixels, np.clip(curve, 0, 255).astype(np.uint8)[None])
    sharpening = rng.uniform(-0.7, 1.2)
    return cv2.addWeighted(graded, 1 + sharpening, cv2.GaussianBlur(graded, (0, 0), 1.2), -sharpening, 0)


def _add_glints(frames: np.ndarray, shot: Shot, rng: np.random.Generator) -> None:
    """The lamp moves with the camera, so its reflections lag behind the tissue, and come and go."""
    size, count = frames.shape[1], int(rng.choice([0, 0, 8, 30]))
    spots = rng.uniform(-0.3, 0.3, 2) + rng.normal(0, 0.15, (count, 2))
    radii = np.ceil(rng.exponential(size / 250, (count, 2))).astype(int).tolist()
    x, y, zoom = (0, 0, 0) if shot.velocity is None else shot.velocity * rng.uniform(0, 0.8)
    for frame in frames:
        spots = spots * (1 + zoom) - [x, y] + rng.normal(0, 0.002, spots.shape)
        for centre, axes in zip(((spots + 0.5) * size).astype(int).tolist(), radii, strict=True):
            if rng.random() < 0.8:
                cv2.ellipse(frame, centre, axes, 30, 0, 360, (245, 240, 240), -1, cv2.LINE_AA)


def _blurred(frame: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Out of focus, and often smeared along one axis as well."""
    across, down = len(frame) * rng.uniform(0.009, 0.025) * rng.permutation([1, rng.choice([1, 0.4])])
    return cv2.GaussianBlur(frame, (0, 0), across, sigmaY=down)


def _cover(frames: np.ndarray, blocked: tuple[int, ...], rng: np.random.Generator) -> None:
    """Tissue or fluid against the lens: red, pale or dark, and with next to no detail."""
    size = frames.shape[1]
    tint = rng.uniform(50, 300) * np.cumprod([1, rng.uniform(0.25, 0.95), rng.uniform(0.35, 1)])
    centre, reach, edge = rng.uniform(-0.15, 0.15, 2), rng.uniform(0.45, 0.85), rng.uniform(5, 25)
    own = rng.uniform(0.2, 0.8)  # how much of its colour is the scene's
    for index in blocked:
        centre += rng.normal(0, 0.03, 2)
        offsets = frame_points(size) - centre[:, None, None]
        distance = np.linalg.norm(offsets, axis=0)
        share = np.clip(0.5 + (reach - distance) * edge, 0, 1).astype(np.float32)
        haze = own * cv2.resize(frames[index], (3, 3), interpolation=cv2.INTER_AREA) + (1 - own) * tint
        haze = cv2.resize(np.clip(haze, 0, 255).astype(np.uint8), (size, size), interpolation=cv2.INTER_CUBIC)
        frames[index] = cv2.blendLinear(haze, frames[index], share, 1 - share)


def _flicker(frames: np.ndarray, rng: np.random.Generator) -> None:
    """Near tissue glares, and the exposure hunts after it."""
    size, spread = frames.shape[1], rng.uniform(0.01, 0.09)
    changes = rng.normal(0, spread, (len(frames), 3, 3)) + rng.normal(0, spread, (len(frames), 1, 1))
    for frame, gain in zip(frames, np.exp(np.cumsum(changes, axis=0), dtype=np.float32), strict=True):
        glare = cv2.merge([cv2.resize(gain, (size, size), interpolation=cv2.INTER_CUBIC)] * 3)
        frame[:] = cv2.multiply(frame, glare, dtype=cv2.CV_8U)


def _record(frames: np.ndarray, rng: np.random.Generator) -> None:
    """What stays put while the tissue moves: the lamp, the rim and burnt-in text. Then grain and a codec."""
    size = frames.shape[1]
    distance = np.linalg.norm(frame_points(size) - rng.normal(0, 0.1, (2, 1, 1)), axis=0)
    lamp = (1.05 - rng.uniform(0, 1.1) * distance**2).clip(0.1)
    rim = rim_mask(str(rng.choice(["none", "round", "octagon"])), size, rng)
    gain = cv2.merge([(lamp * rim).astype(np.float32)] * 3)
    grain = cv2.merge([rng.uniform(0, 3) * rng.standard_normal((2 * size, size), np.float32)] * 3)
    fade, quality = rng.normal(0, 0.015), int(rng.integers(35, 160))
    text = str(rng.integers(10**7)) if rng.random() < 0.12 else ""
    corner = (size * rng.uniform([0, 0.05], [0.7, 1])).astype(int).tolist()
    for index, frame in enumerate(frames):
        exposure, start = 1 + fade * (index - len(frames) // 2) + rng.normal(0, 0.01), rng.integers(size)
        frame[:] = cv2.convertScaleAbs((frame + grain[start : start + size]) * gain, alpha=exposure)
        cv2.putText(frame, text, corner, cv2.FONT_HERSHEY_SIMPLEX, size / 800, (235, 235, 235))
        if quality < 90:
            packed = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
            frame[:] = cv2.imdecode(packed, cv2.IMREAD_COLOR)
