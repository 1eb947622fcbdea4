"""How soon a large add-on is listed: 500 models, and 500 scripts of which 50 make calls. In CPU time.

python tests/benchmarks/bench_netease.py
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from addons import HEADER, write_addon
from packs import geometry_json

from bonescope.engine import open_project

TARGET = 2.0
LOGIC = """
    def OnTick{n}(self, args):
        for entity in self.entities.get(args["id"], []):
            if entity.health < {n}:
                self.Hurt(entity, args["damage"] * 2)
"""
CALLS = """
    def OnJoin(self, args):
        for name in ["clip%d" % it for it in range(20)]:
            queries.Register("query.mod.s{n}_" + name, 0)
            render.AddPlayerAnimation("s{n}_" + name, "animation.mob.wave")
        render.RebuildPlayerRender()
"""


def main():
    logic = "".join(LOGIC.format(n=n) for n in range(40))
    files = {f"rp/models/entity/m{n}.json": geometry_json(identifier=f"geometry.m{n}") for n in range(500)}
    for n in range(500):
        calls = "" if n % 10 else CALLS.format(n=n)
        files[f"bp/scripts/s{n}.py"] = f"{HEADER}class System{n}(object):{logic}{calls}"
    with tempfile.TemporaryDirectory() as folder:
        write_addon(folder, files=files)
        start = time.process_time()
        project = open_project(folder)
        subjects, calls = project.subjects, project.platform.addon.injections.calls
        seconds = time.process_time() - start
    print(f"list {len(subjects)} subjects and {len(calls)} calls: {seconds:.2f} s (target {TARGET} s)")


if __name__ == "__main__":
    main()
