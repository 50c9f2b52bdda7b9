"""An adapter's answers at evenly spread moments of real recordings, with a sheet of their frames to judge by.

python -m tests.benchmarks.moments ADAPTER SHEET.png RECORDING... [--moments 10] [--ask QUESTION]...
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from models.answering.engine import Engine
from models.video.reading import read_clip
from models.video.recording import open_recording

QUESTIONS = (
    "Which procedure is this?",
    "Is the view blocked?",
    "Is the scope moving?",
    "Is there a polyp?",
    "Is an instrument visible?",
    "Is the gallbladder in view?",
)


def strip(clip, number):
    """The first, the middle and the last frame."""
    frames = np.hstack([cv2.resize(clip.frames[n], (200, 170)) for n in (0, len(clip.frames) // 2, -1)])
    return cv2.putText(frames, str(number), (3, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (255, 255, 0), 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapter", type=Path)
    parser.add_argument("sheet", type=Path)
    parser.add_argument("recordings", type=Path, nargs="+")
    parser.add_argument("--moments", type=int, default=10, help="of each recording")
    parser.add_argument("--ask", action="append", help="instead of the usual questions")
    args = parser.parse_args()
    engine, columns = Engine([args.adapter]), []
    ((name, card),) = engine.cards.items()
    for path in args.recordings:
        with open_recording(path) as recording:
            moments = np.linspace(1, recording.duration - 1, args.moments)
        strips = []
        for number, moment in enumerate(moments, 1):
            clip = read_clip(path, moment, card.clip)
            replies = engine.answer(clip, args.ask or QUESTIONS, name).replies
            print(path.name, number, f"{moment:.1f} s:", *(reply.text for reply in replies), flush=True)
            strips.append(strip(clip, number))
        columns.append(np.vstack(strips))
    cv2.imwrite(args.sheet, np.hstack(columns)[..., ::-1])


if __name__ == "__main__":
    main()
