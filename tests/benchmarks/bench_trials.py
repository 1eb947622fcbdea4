"""From a trial to its picture, in the real window."""

from bench_window import PLAYER, run
from measuring import Figure, skipped


def figures(data):
    subjects = {"the demo's mob": ("--subject", "bonescope:ember")}
    if data.vanilla is None:
        yield skipped("trials on the player")
    else:
        subjects["the player"] = data.vanilla, "--subject", PLAYER
    for subject, arguments in subjects.items():
        for kind, time in run(data, "trial_jobs.try_values", *arguments).items():
            yield Figure(f"{kind} of {subject} to its picture, 5 s into the run", time, "ms", 50)
