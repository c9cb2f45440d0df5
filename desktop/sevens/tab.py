"""What the Sevens tab holds."""

from desktop.sevens.play import SevensPlay
from desktop.sevens.train import SevensTrain
from desktop.shell.tab import Views

VIEWS = Views(play=SevensPlay, train={"sevens": SevensTrain})
