"""The views of the Memory tab."""

from desktop.declaration import Views
from desktop.memory.evolution.view import MemoryTrain
from desktop.memory.play.view import MemoryPlay

VIEWS = Views(play=MemoryPlay, train={"memory": MemoryTrain})
