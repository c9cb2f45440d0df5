import threading

from ai.lab import priority
from ai.lab.code import REFERENCE, function_of


def test_a_students_function_waits_for_the_picture_but_never_for_ever(monkeypatch):
    calls = []
    function = function_of(REFERENCE, calls.append)
    with priority.going_first():
        (impatient := threading.Thread(target=function, args=["impatient"])).start()
        impatient.join()
    monkeypatch.setattr(priority, "LONGEST_WAIT", 60)
    with priority.going_first():
        (worker := threading.Thread(target=function, args=["worker"])).start()
        worker.join(0.05)
        function("window")
    worker.join()
    assert calls == ["impatient", "window", "worker"]
