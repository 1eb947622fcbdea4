"""What has been shown is let go of."""

import gc
import weakref

from driving import settle, wait_until
from leaks import gpu_objects
from packs import turning, write_pack

from bonescope.engine.scene.spec import ActorSpec


def test_reloads_and_other_subjects_leave_nothing_behind(make_window, tmp_path):
    window = make_window(write_pack(tmp_path, clips={"wave": turning("arm", "query.anim_time * 10")}))
    workspace, loaded = window.workspace, window.workspace.loaded
    gpu_objects(window.viewport)  # PyOpenGL's import keeps a traceback, and so its caller's variables

    def is_collected(*references):
        gc.collect()
        return not any(reference() for reference in references)

    def gpu_objects_after_a_round():
        before = weakref.ref(loaded.project), weakref.ref(loaded.project.library)
        loaded.reload()
        settle(workspace)
        for subject in reversed(loaded.project.subjects):
            workspace.choose(ActorSpec(subject.id, subject.kind))
            settle(workspace)
            window.viewport.canvas.grabFramebuffer()
        wait_until(lambda: is_collected(*before))  # a cancelled job holds them until it notices
        return gpu_objects(window.viewport)

    counts = [gpu_objects_after_a_round() for _ in range(6)]
    assert max(counts[3:]) <= counts[0] + 4  # one mesh and one image may await the next upload
