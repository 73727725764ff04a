"""A submission's answer to an assignment that is a whole script."""

from pyoctave_ml.grading.answers import MAX_RIVALS, Answer
from pyoctave_ml.grading.code import file_of
from pyoctave_ml.grading.isolation.runtimes import open_to_all
from pyoctave_ml.grading.marks import Mark, Status
from pyoctave_ml.grading.staging import StagedSubmission
from pyoctave_ml.harness import SOURCE_SUFFIXES, Chosen, is_octave, is_script, plain
from pyoctave_ml.runtime.protocol.signature import Signature

_MAX_READ = 50


def script_answers(work: StagedSubmission, name: str) -> list[Answer]:
    """The files of the solution's name, or else all its scripts that the teacher did not give."""
    root, provided = work.library.root, work.library.provided
    files = [f for f in sorted(root.rglob("*")) if f.suffix in SOURCE_SUFFIXES and f.is_file()]
    others = [file for file in files if not (provided / file.name).exists()]
    found = [file for file in files if plain(file.stem) == plain(name)]
    found = found or list(filter(is_script, others[:_MAX_READ]))
    return [
        Answer((Signature(name, (), (), file),), (provided,), frozenset(), (file,), ())
        for file in found[: MAX_RIVALS + 1]
    ]


def as_chosen(work: StagedSubmission, answer: Answer) -> Chosen:
    """In either language it runs on the stage's copy, with its data beside it."""
    copy, file = work.copy, file_of(answer.parts[0])
    for folder in (file.parent, *answer.folders):
        copy.add(folder, whole=True)
    if is_octave(file):
        copy.script(file)
    open_to_all(copy.root)
    return Chosen("the submission", answer.parts, answer.folders, copy)


def no_script(name: str) -> Mark:
    return Mark(name, Status.MISSING, f"No script was found, such as {name}.py or {name}.m.")
