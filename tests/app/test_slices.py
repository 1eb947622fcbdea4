"""The scheduler of sliced work."""

from PySide6.QtCore import QObject

from bonescope.app.jobs.slices import SlicedTask


def counting(log, name, steps):
    def step():
        log.append(name)
        return log.count(name) >= steps

    return step


def test_a_task_that_is_started_twice_runs_once_and_only_from_the_event_loop(qtbot):
    owner, log = QObject(), []
    task = SlicedTask(counting(log, "a", 3), owner)
    task.start()
    task.start()
    assert task.is_pending and not log
    with qtbot.waitSignal(task.finished):
        pass
    assert log == ["a"] * 3 and not task.is_pending


def test_an_urgent_task_ends_before_one_that_waited_longer(qtbot):
    owner, log = QObject(), []
    other = SlicedTask(counting(log, "other", 1), owner)
    urgent = SlicedTask(counting(log, "urgent", 3), owner, is_urgent=True)
    with qtbot.waitSignal(other.finished):
        other.start()
        urgent.run(0)
    assert log == ["urgent"] * 3 + ["other"]


def test_frames_that_follow_each_other_at_once_let_other_work_through(qtbot):
    owner = QObject()
    frame, other = SlicedTask(lambda: True, owner, is_urgent=True), SlicedTask(lambda: True, owner)
    frame.finished.connect(frame.start)
    with qtbot.waitSignal(other.finished):
        frame.start()
        other.start()
    frame.stop()


def test_endless_work_lets_other_work_through_and_ends_with_its_owner(qtbot):
    owner, other_owner = QObject(), QObject()
    endless, short = SlicedTask(lambda: False, owner), SlicedTask(lambda: True, other_owner)
    with qtbot.waitSignal(short.finished):
        endless.start()
        short.start()
    assert endless.is_pending
    owner.deleteLater()
    qtbot.waitUntil(lambda: not endless.is_pending)
