"""What has been shown is let go of."""

from driving import settle
from leaks import gpu_objects, projects
from packs import turning, write_pack

from bonescope.app.workspace import Choice


def test_reloads_and_other_subjects_leave_nothing_behind(make_window, tmp_path):
    window = make_window(write_pack(tmp_path, clips={"wave": turning("arm", "query.anim_time * 10")}))
    workspace = window.workspace

    def held_after_a_round():
        workspace.shelf.reload()
        settle(workspace)
        projects()  # collects the last one, whose uploads go when the next are made
        for subject in reversed(workspace.shelf.project.subjects):
            workspace.choose(Choice(subject.id, subject.kind))
            settle(workspace)
            window.viewport.grabFramebuffer()
        return projects(), gpu_objects(window.viewport)

    first, second, third = (held_after_a_round() for _ in range(3))
    assert third[0] <= first[0]
    assert third[1] <= max(first[1], second[1])
