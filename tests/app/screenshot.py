"""Take docs/page.png: a synthetic example, answered by the starter.

python -m tests.app.screenshot [--at S] [--question TEXT] [--out FILE]
"""

import argparse
import tempfile
from pathlib import Path

from tests.app.running import PATIENCE_AT_START, ROOT, Server, User, chromium


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--example", default="Synthetic colonoscopy")
    parser.add_argument("--at", type=float, help="default: the middle")
    parser.add_argument("--question", default="Is the scope moving?")
    parser.add_argument("--out", type=Path, default=ROOT / "docs/page.png")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser, Server(Path(scratch)) as server:
        server.wait_for_model()
        user = User(browser, server.url, viewport={"width": 1366, "height": 860})
        user.choose(args.example)
        if args.at is not None:
            user.go_to(args.at)
        answers = user.ask(args.question, PATIENCE_AT_START)
        print(*answers or ["The answers are folded away: try another question."], sep="\n")
        user("#question input").blur()
        card = user(".card:has(#frames)").bounding_box()
        area = {"x": 0, "y": 0, "width": 1366, "height": card["y"] + card["height"] + 10}
        user.page.screenshot(path=args.out, clip=area, full_page=True)


if __name__ == "__main__":
    main()
