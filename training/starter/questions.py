"""From a shot's facts to questions and answers."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from training.data.example import Question
from training.starter import wording
from training.starter.facts import facts_of
from training.starter.shot import Shot
from training.starter.still import INSTRUMENTS

Answer = tuple[str, str]  # the sentence and its keyword
Facts = dict[str, object]

CANNOT_TELL = ("I can't tell that from this clip.", "can't tell")
PROCEDURES = {
    "colonoscopy": ("This is a colonoscopy.", "colonoscopy"),
    "gastroscopy": ("This is a gastroscopy.", "gastroscopy"),
    "laparoscopy": ("This is a laparoscopy.", "laparoscopy"),
    "robotic": ("This is robotic surgery.", "robotic"),
    "none": ("This is not endoscopy.", "not endoscopy"),
}
COUNTS = ("No polyp is visible.", "One polyp is visible.", "Two polyps are visible.")
ACTIONS = {"grasp": "grasping", "retract": "retracting", "dissect": "dissecting", "coagulate": "coagulating"}
ACTIONS |= {"clip": "clipping", "cut": "cutting", "aspirate": "aspirating", "irrigate": "irrigating"}
ACTIONS |= {"pack": "packing", "null_verb": "idle"}


def questions_about(
    shot: Shot, held_out: Mapping[str, Sequence[str]], rng: np.random.Generator
) -> list[Question]:
    questions = []
    for kind, (sentence, keyword), instrument in _answers(shot, rng):
        patterns = wording.trained(kind)
        # The plainest is the commonest, so that the page suggests it.
        forms = patterns[0][:1] if rng.random() < 0.08 else patterns[rng.integers(len(patterns))]
        text, reworded = (
            some[int(rng.integers(len(some)))].format(instrument=instrument)
            for some in (forms, held_out[kind])
        )
        questions.append(Question(text, sentence, kind, keyword, reworded))
    return questions


def kind_of(question: Question) -> tuple[str, ...]:
    """Questions of one kind ask the same."""
    return question.type, *(name for name in INSTRUMENTS if name in question.text)


def _answers(shot: Shot, rng: np.random.Generator) -> Iterator[tuple[str, Answer, str]]:
    """Each type that can be asked, with its answer and the instrument that it names, if any."""
    facts, still = facts_of(shot), shot.still
    training = still.split == "train"
    answers = dict(_about_the_view(facts))
    # Questions that don't fit the scene are trained, as users ask them, but are too easy to be scored.
    misfits = training and "procedure" in facts and rng.random() < 0.15
    if misfits:
        facts = impossible_in(still.procedure) | facts
    elif still.procedure != "colonoscopy":
        facts.pop("polyp", None)
    answers |= _about_things(facts, training and rng.random() < 0.3)
    if training:
        if rng.random() < 0.6:
            answers["cannot_tell"] = CANNOT_TELL
        if misfits and still.procedure != "laparoscopy":
            answers["phase"] = CANNOT_TELL
    if (
        still.source == "kvasir" and not training
    ):  # it has no video ids, so it is scored only where it must be
        answers = {kind: answer for kind, answer in answers.items() if kind == "shaft_visible"}
    yield from ((kind, answer, "") for kind, answer in answers.items())
    if training and facts.get("instrument") is False and rng.random() < 0.5:
        yield "instrument_names", ("No instrument is visible.", "no instrument"), ""
    elif training and "procedure" in facts and still.procedure not in ("laparoscopy", "none"):
        yield from _unnamed_instruments(facts, rng)
    yield from _named_instruments(shot, facts, rng)


def impossible_in(procedure: str) -> Facts:
    absent = {
        "laparoscopy": ("polyp", "shaft"),
        "robotic": ("polyp", "shaft"),
        "none": ("polyp", "shaft", "instrument", "gallbladder", *INSTRUMENTS),
    }
    return dict.fromkeys(absent.get(procedure, ("gallbladder",)), False)


def _about_the_view(facts: Facts) -> Iterator[tuple[str, Answer]]:
    if "procedure" in facts:
        yield "procedure", PROCEDURES[str(facts["procedure"])]
    for state in ("blocked", "blurred"):
        if when := facts.get(state):
            yield f"view_{state}", _is_or_not(when != "never", "the view", state)
            sentence = f"never {state}" if when == "never" else f"{state} {when}"
            sentence += " in the clip" if when in ("early", "late") else ""
            yield f"{state}_when", (f"The view is {sentence}.", str(when))
    if "moving" in facts:
        yield "scope_moving", _is_or_not(facts["moving"], "the scope", "moving")
    if travel := facts.get("travel"):
        for word in ("advancing", "withdrawing"):
            yield f"scope_{word}", _is_or_not(travel == word, "the scope", word)
        doing = "doing neither" if travel == "neither" else travel
        yield "scope_direction", (f"The scope is {doing}.", str(travel))
    if pan := facts.get("pan"):
        still = ("The scope does not pan.", "not pan")
        yield "pan_direction", still if pan == "none" else (f"The scope pans {pan}.", str(pan))


def _about_things(facts: Facts, of_the_absent: bool) -> Iterator[tuple[str, Answer]]:
    """With `of_the_absent`, also asks where a thing is that isn't there."""
    for thing, subject in (("polyp", "a polyp"), ("instrument", "an instrument")):
        if thing in facts:
            yield f"{thing}_present", _yes_no(facts[thing], f"{subject} is visible", f"no {thing} is visible")
            if place := facts.get(f"{thing}_place"):
                yield f"{thing}_position", _placed(thing, place)
            elif of_the_absent and not facts[thing]:
                yield f"{thing}_position", (f"No {thing} is visible.", f"no {thing}")
    count = 0 if facts.get("polyp") is False else facts.get("polyp_count")
    if isinstance(count, int) and count < len(COUNTS):
        yield "polyp_count", (COUNTS[count], str(count))
    if drift := facts.get("polyp_drift"):
        still = ("The polyp does not move.", "not move")
        yield "polyp_motion", still if drift == "none" else (f"The polyp moves {drift}.", str(drift))
    elif of_the_absent and count == 0:
        yield "polyp_motion", (COUNTS[0], "no polyp")
    if "shaft" in facts:
        yield "shaft_visible", _is_or_not(facts["shaft"], "the scope's shaft", "visible")
    if "gallbladder" in facts:
        yield "gallbladder_present", _is_or_not(facts["gallbladder"], "the gallbladder", "in view")
    if "phase" in facts:
        yield "phase", (f"The phase is {facts['phase']}.", str(facts["phase"]))


def _unnamed_instruments(facts: Facts, rng: np.random.Generator) -> Iterator[tuple[str, Answer, str]]:
    """Only laparoscopic instruments have names in the data."""
    if facts.get("instrument") is not False and facts["procedure"] == "robotic":
        answer = ("I can't tell which robotic instrument this is.", CANNOT_TELL[1])
    elif facts.get("instrument"):
        answer = ("I can't tell which instrument this is.", CANNOT_TELL[1])
    else:
        return
    if not facts.keys() & set(INSTRUMENTS):
        yield "instrument_names", answer, ""
        kind = rng.choice(["named_instrument", "instrument_action", "named_position"])
        yield str(kind), answer, str(rng.choice(INSTRUMENTS))


def _named_instruments(
    shot: Shot, facts: Facts, rng: np.random.Generator
) -> Iterator[tuple[str, Answer, str]]:
    training = shot.still.split == "train"
    if training and facts.get("instrument") is False and rng.random() < 0.3:
        facts = facts | dict.fromkeys(INSTRUMENTS, False)
    seen = [name for name in INSTRUMENTS if facts.get(name)]
    absent = [name for name in INSTRUMENTS if facts.get(name) is False]
    for name in [*seen, *rng.permutation(absent).tolist()[:2]]:
        yield "named_instrument", _is_or_not(name in seen, f"the {name}", "visible"), name
    if seen and len(seen) + len(absent) == len(INSTRUMENTS):
        yield "instrument_names", (f"I see the {' and the '.join(seen)}.", " , ".join(seen)), ""
    for name in seen:
        if action := ACTIONS.get(shot.still.actions.get(name, "")):
            yield "instrument_action", (f"The {name} {_verb(name)} {action}.", action), name
        if place := facts.get(f"{name}_place"):
            yield "named_position", _placed(name, place), name
    if absent and training and rng.random() < 0.5:
        name, kind = str(rng.choice(absent)), str(rng.choice(["instrument_action", "named_position"]))
        yield kind, (f"The {name} {_verb(name)} not visible.", "not visible"), name


def _placed(thing: str, place: object) -> Answer:
    if place == "both sides":
        return "There is one on the left and one on the right.", "left , right"
    return f"The {thing} {_verb(thing)} in the {place}.", str(place)


def _verb(subject: str) -> str:
    return "are" if subject.endswith("scissors") else "is"


def _is_or_not(true: object, subject: str, state: str) -> Answer:
    return _yes_no(true, f"{subject} {_verb(subject)} {state}", f"{subject} {_verb(subject)} not {state}")


def _yes_no(true: object, yes: str, no: str) -> Answer:
    return (f"Yes, {yes}.", "yes") if true else (f"No, {no}.", "no")
