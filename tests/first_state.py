"""Widgets that are quick to make. Every build computes all the states of every figure anyway."""

from functools import partial

from ensemble_lib.display import widget
from ensemble_lib.display.pack import pack


def pack_only_the_first_state(assign):
    assign(widget, "pack", partial(pack, ahead=False))
