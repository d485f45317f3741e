"""The block diagrams on the pages of the two networks."""

from itertools import pairwise

import matplotlib.pyplot as plt

from taco.plots.style import GREY, PALE, SKY, canvas


def draw_flow(inputs, modules, paths):
    """Draw `inputs` and `modules`, which map names to positions, with arrows along each of `paths`."""
    positions = inputs | modules
    width, height = (max(place[axis] for place in positions.values()) for axis in (0, 1))
    ax = canvas(None, 7.5, 0.9 + 0.8 * height)
    boxes = {}
    for name, place in positions.items():
        box = {"boxstyle": "round,pad=0.5", "facecolor": PALE, "edgecolor": "none"}
        if name in modules:
            box |= {"facecolor": "white", "edgecolor": SKY}
        boxes[name] = ax.text(*place, name, ha="center", va="center", fontsize=8.5, bbox=box)
    for path in paths:
        for source, target in pairwise(path):
            ends = {"patchA": boxes[source].get_bbox_patch(), "patchB": boxes[target].get_bbox_patch()}
            arrow = {"arrowstyle": "->", "color": GREY, **ends}
            ax.annotate("", positions[target], positions[source], arrowprops=arrow)
    ax.set(xlim=(-0.5, width + 0.5), ylim=(-0.4, height + 0.4))
    ax.set_axis_off()
    plt.show()
