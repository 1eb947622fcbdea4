"""From a trial to its picture, in the real window."""

from bench_window import PLAYER, run
from measuring import Figure, skipped

RIFT = "Prehistoric-Rift-Addon"


def figures(data):
    subjects = {"the demo's mob": ("--subject", "bonescope:ember")}
    if data.vanilla is None:
        yield skipped("trials on the player")
    else:
        subjects["the player"] = data.vanilla, "--subject", PLAYER
        if data.addons is None:
            yield skipped("trials on an add-on", "--addons")
        elif (rift := data.addons / RIFT).is_dir():
            for name in ("rift:tyrannosaurus", PLAYER):
                subjects[f"Rift's {name}"] = rift, "--vanilla", data.vanilla, "--subject", name
    for subject, arguments in subjects.items():
        found = run(data, "trial_jobs.try_values", *arguments)
        for kind, by_time in found.items():
            for time, (first, _) in by_time.items():
                yield Figure(f"{kind} of {subject} to its picture, {time} s into the run", first, "ms", 50)
        for time, (_, replayed) in found["a condition"].items():
            yield Figure(f"that condition to the replayed run, {time} s into it", replayed, "ms")
