"""What the Sevens tab holds."""

from desktop.declaration import Views
from desktop.sevens.play.view import SevensPlay
from desktop.sevens.td.view import SevensTrain

VIEWS = Views(play=SevensPlay, train={"sevens": SevensTrain})
