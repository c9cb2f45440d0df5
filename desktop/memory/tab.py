"""The views of the Memory tab."""

from desktop.memory.play import MemoryPlay
from desktop.memory.train import MemoryTrain
from desktop.shell.tab import Views

VIEWS = Views(play=MemoryPlay, train={"memory": MemoryTrain})
