"""How many states of the vanilla entities "Take me there" reaches without forcing.

python tests/benchmarks/bench_reach.py [VANILLA] [--missed]
"""

import os
import statistics
import sys
import time

from bonescope.engine import open_project
from bonescope.engine.debug.machines import machines_of
from bonescope.engine.debug.reach import Way, find_way
from bonescope.engine.debug.routes import Target


def is_confirmed(project, subject, machine, state, way):
    """By a preview that knows nothing of the search."""
    fresh = project.preview(subject.id, "entity")
    fresh.pins = way.pins
    frame, controller = fresh.frame(way.time), machine.node.controller
    return controller.states[state].name in (
        shown.get(controller.id) for shown in (frame.states, frame.server_states)
    )


def main():
    paths = [word for word in sys.argv[1:] if not word.startswith("--")]
    if not (vanilla := paths[0] if paths else os.environ.get("BONESCOPE_VANILLA")):
        print("reach: skipped; name a vanilla pack, or set BONESCOPE_VANILLA")
        return
    project, seconds, reached = open_project([vanilla]), [], 0
    for subject in (it for it in project.subjects if it.kind == "entity"):
        preview = project.preview(subject.id, "entity")
        for machine in machines_of(preview.program):
            for state, written in enumerate(machine.node.controller.states):
                started = time.process_time()
                way = find_way(preview, Target(machine, state), 1.0)
                seconds.append(time.process_time() - started)
                if isinstance(way, Way) and is_confirmed(project, subject, machine, state, way):
                    reached += 1
                elif "--missed" in sys.argv:
                    why = "unconfirmed" if isinstance(way, Way) else way.condition and way.condition.text
                    print(f"  {subject.id} {machine.node.name} {written.name}: {why or 'no way in'}")
    print(f"states reached: {reached} of {len(seconds)}, {reached / len(seconds):.1%} (target 90%)")
    print(f"one search: median {statistics.median(seconds):.3f} s, longest {max(seconds):.2f} s (target 1 s)")


if __name__ == "__main__":
    main()
